package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/stonotes/stonotes/bench/internal/peer"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// request asks for a product to be computed once into zeros, which warms the
// caches and gives the norm, and then to be timed over Calls more calls.
type request struct {
	product
	Calls int
}

type reply struct {
	Seconds float64
	Norm    float64 // Frobenius norm of the product
}

// contender is one library's way to answer a request.
type contender func(request) (reply, error)

// pattern returns a matrix of scattered values that the peer can make too.
func pattern(rows, cols int, transposed bool) vec.Matrix {
	if transposed {
		rows, cols = cols, rows
	}
	m := vec.NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(int64(i)*int64(i)%1009)/1009 - 0.5
	}
	return m
}

// inProcess makes a contender of a function that computes c += a·b in the given form.
func inProcess(add func(form string, c, a, b vec.Matrix)) contender {
	return func(r request) (reply, error) {
		a, b := pattern(r.Rows, r.Depth, r.Form == "TN"), pattern(r.Depth, r.Cols, r.Form == "NT")
		c := vec.NewMatrix(r.Rows, r.Cols)
		add(r.Form, c, a, b)
		var squares float64
		for _, v := range c.Data {
			squares += float64(v) * float64(v)
		}
		start := time.Now()
		for range r.Calls {
			add(r.Form, c, a, b)
		}
		return reply{Seconds: time.Since(start).Seconds(), Norm: math.Sqrt(squares)}, nil
	}
}

func stonotes() contender {
	var m vec.Multiplier
	return inProcess(func(form string, c, a, b vec.Matrix) {
		switch form {
		case "NN":
			m.AddNN(c, a, b)
		case "TN":
			m.AddTN(c, a, b)
		case "NT":
			m.AddNT(c, a, b)
		}
	})
}

func gonum() contender {
	general := func(m vec.Matrix) blas32.General {
		return blas32.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride, Data: m.Data}
	}
	return inProcess(func(form string, c, a, b vec.Matrix) {
		// The form's letters are the values of blas.NoTrans and blas.Trans.
		blas32.Gemm(blas.Transpose(form[0]), blas.Transpose(form[1]), 1, general(a), general(b), 1, general(c))
	})
}

//go:embed peer.py
var peerSource string

// withPyTorch runs the peer for as long as use takes.
func withPyTorch(ctx context.Context, use func(version string, pytorch contender) error) error {
	cmd, err := peer.PyTorch.Command(ctx, peerSource)
	if err != nil {
		return err
	}
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	requests, replies := json.NewEncoder(in), json.NewDecoder(out)
	var version string
	if err = replies.Decode(&version); err != nil {
		err = fmt.Errorf("PyTorch did not start: %w", err)
	} else {
		err = use(version, func(r request) (answer reply, err error) {
			if err = requests.Encode(r); err == nil {
				err = replies.Decode(&answer)
			}
			return answer, err
		})
	}
	return errors.Join(err, in.Close(), cmd.Wait())
}
