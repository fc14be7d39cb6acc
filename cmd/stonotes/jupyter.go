package main

import (
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/doctor"
	"github.com/stonotes/stonotes/internal/launch"
	"github.com/stonotes/stonotes/internal/papermill"
	"github.com/stonotes/stonotes/internal/terminal"
	"github.com/stonotes/stonotes/kernel"
	"github.com/stonotes/stonotes/notebooks"
)

type labCommand struct {
	Dir       string `arg:"" default:"stonotes-course" help:"The folder to work in (default: ${default}). Lessons that it lacks are added; nothing in it is overwritten."`
	Port      uint16 `help:"Listen on this port of 127.0.0.1 instead of the first free one from 8888."`
	NoBrowser bool   `help:"Print the address without opening a browser."`
}

func (c labCommand) Run(ctx context.Context, console *terminal.Console) error {
	return launch.Lab(ctx, launch.LabConfig{
		Dir:       c.Dir,
		Course:    notebooks.Course(),
		Open:      "00-tour.ipynb",
		Port:      int(c.Port),
		NoBrowser: c.NoBrowser,
		Log:       console.Stderr,
	})
}

type installCommand struct {
	Prefix    string `placeholder:"DIR" help:"Register for the Python environment in this folder instead of for the user."`
	Papermill bool   `help:"Also teach papermill, that of --prefix or else that on PATH, to pass parameters to Go."`
}

func (c installCommand) Run(ctx context.Context, console *terminal.Console) error {
	dataDir, err := launch.DataDir(c.Prefix)
	if err != nil {
		return err
	}
	dir, err := launch.Install(dataDir)
	if err != nil {
		return err
	}
	fmt.Fprintf(console.Stdout, "Registered the kernel %q in %s\n", launch.KernelName, dir)

	site, err := papermill.Find(ctx, c.Prefix)
	if !c.Papermill {
		if err == nil && !site.HasTranslator() {
			fmt.Fprintln(console.Stdout, "To pass parameters with papermill, run this again with --papermill.")
		}
		return nil
	}
	if err != nil {
		return err
	}
	if err := site.AddTranslator(); err != nil {
		return err
	}
	fmt.Fprintf(console.Stdout, "Added a Go translator to the papermill in %s\n", site)
	return nil
}

type doctorCommand struct {
	Prefix string `placeholder:"DIR" help:"Check the kernel registered for the Python environment in this folder."`
}

func (c doctorCommand) Run(ctx context.Context, console *terminal.Console) error {
	return doctor.Check(ctx, console.Stdout, c.Prefix)
}

type kernelCommand struct {
	ConnectionFile string `arg:"" help:"The file in which Jupyter gives the ports and the key."`
	// Some front ends add arguments meant for IPython.
	Ignored []string `arg:"" optional:"" passthrough:"all" hidden:""`
}

func (c kernelCommand) Run(ctx context.Context) error {
	return kernel.Serve(ctx, c.ConnectionFile)
}
