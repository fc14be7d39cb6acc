package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/datasets"
)

// measurement is what a reader's process prints.
type measurement struct {
	Reader  string
	Seconds float64
	Sum     float64 // of the cells' absolute values
	Status  string  // Linux's /proc/self/status just after reading
}

func measureRead(ctx context.Context, path string) error {
	runtime.GOMAXPROCS(1)
	start := time.Now()
	table, err := datasets.Read(ctx, path, datasets.ReadConfig{})
	if err != nil {
		return err
	}
	m := measurement{Reader: "stonotes", Seconds: time.Since(start).Seconds()}
	status, _ := os.ReadFile("/proc/self/status") // other systems report no peak
	m.Status = string(status)
	for _, name := range table.Names() {
		column, err := table.Numbers(name)
		if err != nil {
			return err
		}
		m.Sum += floats.Norm(column, 1)
	}
	return json.NewEncoder(os.Stdout).Encode(m)
}

func collect(cmd *exec.Cmd) (m measurement, err error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &m)
	}
	return m, err
}

// peakBytes returns the most memory that the process held, or 0 if that is unknown.
func (m measurement) peakBytes() float64 {
	var kilobytes float64
	_, rest, _ := strings.Cut(m.Status, "VmHWM:")
	_, _ = fmt.Sscan(rest, &kilobytes) // it stays 0 without the field
	return 1024 * kilobytes
}
