// Bench times stonotes beside its peers and prints Markdown tables. See README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// options are the command line.
type options struct {
	rows    *regexp.Regexp
	rounds  int   // 0 means each row's own
	threads []int // the counts to run each row at
	cpu     bool  // count CPU time rather than elapsed time
	list    bool
	profile string
}

func main() {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	o, err := parse(os.Args[1:])
	if err == nil {
		err = run(ctx, o, os.Stdout)
	}
	if stop(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func parse(args []string) (o options, err error) {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	rows := flags.String("rows", "", "run the rows whose names match this regular `expression` (default all)")
	threads := flags.String("threads", "", "thread `counts`, such as 1,4 (default 1 and all cores, or 1 with -cpu)")
	flags.IntVar(&o.rounds, "rounds", 0, "rounds for each row (default the row's own)")
	flags.BoolVar(&o.cpu, "cpu", false, "count CPU time rather than elapsed time, for a busy machine")
	flags.BoolVar(&o.list, "list", false, "name the rows and run none")
	flags.StringVar(&o.profile, "profile", "", "write a CPU profile of stonotes to this `file`")
	_ = flags.Parse(args) // it exits on an error
	if flags.NArg() > 0 || o.rounds < 0 {
		return o, errors.New("give only flags, and no negative -rounds; see -help")
	}
	if o.rows, err = regexp.Compile(*rows); err != nil {
		return o, fmt.Errorf("-rows: %w", err)
	}
	o.threads, err = threadCounts(*threads, o.cpu)
	return o, err
}

func threadCounts(list string, cpu bool) (counts []int, err error) {
	switch {
	case list == "" && cpu:
		return []int{1}, nil
	case list == "":
		return slices.Compact([]int{1, runtime.GOMAXPROCS(0)}), nil
	}
	for field := range strings.SplitSeq(list, ",") {
		count, err := strconv.Atoi(field)
		if err != nil || count < 1 {
			return nil, fmt.Errorf("-threads has %q; give positive numbers, such as 1,4", field)
		} else if cpu && count > 1 {
			return nil, errors.New("CPU time cannot show what a second thread gains; leave out -cpu or -threads")
		}
		counts = append(counts, count)
	}
	return counts, nil
}

// run goes on after a row that fails, and returns all the failures.
func run(ctx context.Context, o options, out io.Writer) (err error) {
	races := slices.DeleteFunc(allRows(), func(r row) bool { return !o.rows.MatchString(r.name) })
	grown := slices.DeleteFunc(slices.Clone(growths), func(g growth) bool { return !o.rows.MatchString(g.name) })
	if len(races)+len(grown) == 0 {
		return fmt.Errorf("no row matches %q; -list names them", o.rows)
	}
	if o.list {
		for _, r := range races {
			fmt.Fprintf(out, "%-26s %s\n", r.name, r.work)
		}
		for _, g := range grown {
			fmt.Fprintf(out, "%-26s %s\n", g.name, g.work)
		}
		return nil
	}
	stopProfile, err := startProfile(o.profile)
	if err != nil {
		return err
	}
	p := new(peers)
	defer func() { err = errors.Join(err, stopProfile(), p.close()) }()
	err = errors.Join(raceAll(ctx, o, p, races, out), growAll(ctx, o, grown, out))
	printSetting(out, o, p.versions())
	return err
}
