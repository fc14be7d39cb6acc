package main

import (
	"context"
	"embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/stonotes/stonotes/bench/internal/peer"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

//go:embed peers/*.py peers/*.R
var scripts embed.FS

// peers runs the scripts of the peers folder. All Python rows share one process,
// since PyTorch takes seconds to start.
type peers struct {
	dir       string // holds the scripts and their data
	host      *process
	processes []*process
}

// arrays are a peer's data, by name.
type arrays map[string]vec.Matrix

// array is a matrix in a file, as little-endian float32, row after row.
type array struct {
	Path       string
	Rows, Cols int
}

// request is what peers/host.py reads for each turn.
type request struct {
	Module   string
	Settings any // the row's own struct
	Arrays   map[string]array
	Seed     uint64
	Threads  int
	CPU      bool
}

// python returns the contender that calls run in peers/<module>.py.
func (p *peers) python(ctx context.Context, module string, settings any, data arrays) (contender, error) {
	files, err := p.store(data)
	if err != nil {
		return nil, err
	}
	if p.host == nil {
		const serve = "import sys; sys.path.insert(0, sys.argv[1]); import host; host.serve()"
		cmd, err := peer.PyTorch.Command(ctx, serve, filepath.Join(p.dir, "peers"))
		if err != nil {
			return nil, err
		}
		if p.host, err = p.start(cmd); err != nil {
			return nil, err
		}
	}
	return p.host.contender(request{Module: module, Settings: settings, Arrays: files}), nil
}

// store writes data to files, and on first use the scripts.
func (p *peers) store(data arrays) (files map[string]array, err error) {
	if p.dir == "" {
		if p.dir, err = os.MkdirTemp("", "stonotes-bench-"); err != nil {
			return nil, err
		}
		if err := os.CopyFS(p.dir, scripts); err != nil {
			return nil, err
		}
	}
	files = map[string]array{}
	for name, m := range data {
		file, err := os.CreateTemp(p.dir, name)
		if err != nil {
			return nil, err
		}
		for i := 0; i < m.Rows && err == nil; i++ {
			err = binary.Write(file, binary.LittleEndian, m.Row(i))
		}
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		files[name] = array{file.Name(), m.Rows, m.Cols}
	}
	return files, nil
}

// A process prints its versions, and then answers each line of JSON with another.
type process struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	versions string
}

func (p *peers) start(cmd *exec.Cmd) (*process, error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	started := &process{cmd: cmd, requests: in, replies: json.NewDecoder(out)}
	if err := started.replies.Decode(&started.versions); err != nil {
		return nil, fmt.Errorf("the peer did not start: %w", errors.Join(err, started.close()))
	}
	p.processes = append(p.processes, started)
	return started, nil
}

func (p *process) contender(r request) contender {
	return func(_ context.Context, t *turn) (float64, error) {
		r.Seed, r.Threads, r.CPU = t.seed, t.threads, t.cpu
		var reply struct {
			Seconds, Loss float64
			Error         string
		}
		err := json.NewEncoder(p.requests).Encode(r)
		if err == nil {
			err = p.replies.Decode(&reply)
		}
		if err != nil {
			return 0, fmt.Errorf("the peer did not answer: %w", err)
		} else if reply.Error != "" {
			return 0, fmt.Errorf("the peer failed: %s", reply.Error)
		}
		t.seconds = reply.Seconds
		return reply.Loss, nil
	}
}

func (p *process) close() error { return errors.Join(p.requests.Close(), p.cmd.Wait()) }

func (p *peers) versions() (all []string) {
	for _, started := range p.processes {
		all = append(all, started.versions)
	}
	return all
}

func (p *peers) close() (err error) {
	for _, started := range p.processes {
		err = errors.Join(err, started.close())
	}
	return errors.Join(err, os.RemoveAll(p.dir))
}
