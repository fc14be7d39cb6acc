package datasets_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/progress"
)

func gzipped(content string) string {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	must(io.WriteString(z, content))
	must(0, z.Close())
	return packed.String()
}

// zipped packs pairs of a name and its content.
func zipped(members ...string) string {
	var packed bytes.Buffer
	z := zip.NewWriter(&packed)
	for i := 0; i < len(members); i += 2 {
		must(io.WriteString(must(z.Create(members[i])), members[i+1]))
	}
	must(0, z.Close())
	return packed.String()
}

// npy lays out an array as version 1.0 of NumPy's format describes.
func npy[T any](dtype, shape string, fortran bool, elements ...T) string {
	order := map[bool]binary.ByteOrder{false: binary.LittleEndian, true: binary.BigEndian}[dtype[0] == '>']
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", dtype, map[bool]string{false: "False", true: "True"}[fortran], shape)
	return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n%s", header, must(binary.Append(nil, order, elements)))
}

// workbook has a cover sheet, a sheet as people make them, and a third.
func workbook() string {
	book := excelize.NewFile()
	must(0, book.SetSheetCol("Sheet1", "A1", &[]any{"Exported on", 20240101}))
	must(book.NewSheet("Trial"))
	must(book.NewSheet("Codes"))
	for i, row := range [][]any{
		{"Blood pressure trial"},
		{},
		{"site", "seen", "treated", "share", "zip", "dose"},
		{"Oslo", time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC), true, 0.123456789012, "01234", 1.234},
		{nil, time.Date(2024, 3, 2, 6, 30, 0, 0, time.UTC), false, 0.5, "99999"},
	} {
		must(0, book.SetSheetRow("Trial", fmt.Sprintf("B%d", i+1), &row))
	}
	must(0, book.MergeCell("Trial", "B4", "B5"))
	must(0, book.SetCellStyle("Trial", "E4", "E5", must(book.NewStyle(&excelize.Style{CustomNumFmt: new(`[Red]0.0" days"`)}))))
	must(0, book.SetSheetCol("Codes", "A1", &[]any{"code", 7}))
	return must(book.WriteToBuffer()).String()
}

func TestReadTellsTheFormatFromTheContent(t *testing.T) {
	const trial = `site:text[Oslo Oslo] seen:date[2024-02-01 "2024-03-02 06:30:00"] treated:boolean[true false] share[0.123456789012 0.5] zip:text[01234 99999] dose[1.234 _]`
	arrays := zipped("X.npy", npy("<f8", "(2, 2)", false, 1.5, 2, 3, math.NaN()), "y.npy", npy("|b1", "(2,)", false, true, false), "w.npy", npy[int8]("|i1", "(1,)", false, 1))
	checkReadings(t, []reading{
		{name: "gzip", file: gzipped("y;x\n1;2,5"), want: "y[1] x[2.5]"},
		{name: "zip", file: zipped("a.csv", "y,x\n1,2", "__MACOSX/._a.csv", "\x00"), want: "y[1] x[2]"},
		{name: "member of a zip", file: zipped("a.csv", "a\n1", "b.csv", "b\n2"), cfg: config{Sheet: "b.csv"}, want: "b[2]"},
		{name: "workbook", file: workbook(), want: trial, note: `Read the sheet "Trial"`},
		{name: "workbook with decimal commas", file: workbook(), cfg: config{Decimal: ','}, want: trial},
		{name: "chosen sheet", file: workbook(), cfg: config{Sheet: "Codes"}, want: "code[7]"},
		{name: "array", file: npy[int16]("<i2", "(2, 2)", false, -1, 2, 3, 4), want: "x1[-1 3] x2[2 4]"},
		{name: "array by columns", file: npy[float32](">f4", "(2, 2)", true, 0.5, 2, 3, 4), want: "x1[0.5 2] x2[3 4]"},
		{name: "array of images", file: npy[uint8]("|u1", "(1, 2, 2)", false, 0, 1, 2, 255), want: "x1[0] x2[1] x3[2] x4[255]"},
		{name: "array of half floats", file: npy[uint16]("<f2", "(1,)", false, 0x3e00), want: "x[1.5]"},
		{name: "array of text", file: npy("<U2", "(2,)", false, 'b', 'é', 'a', 0), want: "x:text[bé a]"},
		{name: "array with a missing code", file: npy[int64]("<i8", "(2,)", false, -999, 1), cfg: config{Missing: []string{"-999"}}, want: "x[_ 1]"},
		{name: "arrays", file: arrays, cfg: config{Arrays: []string{"y", "X"}}, want: "y:boolean[true false] X1[1.5 3] X2[2 _]"},
	})
	checkRefusals(t, map[string]refusal{
		"arrays of two lengths": {file: arrays, want: []string{`array "w" has 1 row but "X" has 2`, "ReadConfig.Arrays"}},
		"unknown array":         {file: arrays, cfg: config{Arrays: []string{"z"}}, want: []string{`no array "z"`}},
		"pickled array":         {file: npy[byte]("|O", "(1,)", false, 0x80), want: []string{"is not rows of numbers"}},
		"cut array":             {file: npy("<f8", "(3,)", false, 1.0), want: []string{"cut short"}},
		"garbled array":         {file: "\x93NUMPY\x01\x00\x02\x00{}", want: []string{"damaged"}},
		"cut gzip":              {file: gzipped("y,x\n" + strings.Repeat("1,2\n", 99))[:25], want: []string{"cut short"}},
		"cut workbook":          {file: workbook()[:2000], want: []string{"cut short"}},
		"unknown sheet":         {file: workbook(), cfg: config{Sheet: "trail"}, want: []string{`did you mean "Trial"`}},
		"zip of several":        {file: zipped("a.csv", "", "b.csv", ""), want: []string{"ReadConfig.Sheet", `"a.csv", "b.csv"`}},
	})
}

func TestLimitsRefuseAndCanBeRaised(t *testing.T) {
	const file = "y,x\n1,2\n3,4\n5,6\n"
	limit := func(l datasets.Limits) config { return config{Limits: l} }
	must(readText(t, file, limit(datasets.Limits{Cells: 6, Columns: 2, LineBytes: 3, Bytes: 16})))
	checkRefusals(t, map[string]refusal{
		"cells":          {file, limit(datasets.Limits{Cells: 5}), []string{"more than 5 cells", "Limits.Cells"}},
		"empty lines":    {strings.Repeat("\n", 999), limit(datasets.Limits{Cells: 5}), []string{"Limits.Cells"}},
		"columns":        {file, limit(datasets.Limits{Columns: 1}), []string{"Limits.Columns"}},
		"line":           {file + strings.Repeat("7", 99), limit(datasets.Limits{LineBytes: 50}), []string{"line 5", "Limits.LineBytes"}},
		"quoted cell":    {file + `7,"` + strings.Repeat("a\n", 99) + `"`, limit(datasets.Limits{LineBytes: 50}), []string{"line 5", "Limits.LineBytes"}},
		"bytes":          {file, limit(datasets.Limits{Bytes: 15}), []string{"Limits.Bytes"}},
		"unpacked gzip":  {gzipped(strings.Repeat(file, 9999)), limit(datasets.Limits{Bytes: 5000}), []string{"Limits.Bytes"}},
		"unpacked zip":   {zipped("a.csv", strings.Repeat(file, 9999)), limit(datasets.Limits{Bytes: 5000}), []string{"Limits.Bytes"}},
		"workbook bytes": {workbook(), limit(datasets.Limits{Bytes: 100_000}), []string{"a sixteenth"}},
		"workbook cells": {workbook(), limit(datasets.Limits{Cells: 10}), []string{"Limits.Cells"}},
		"array header":   {npy("<f8", "(1000000000, 1000)", false, 1.0), config{}, []string{"more than 250000000 cells"}},
	})
}

func TestReadNamesTheFileThatWasMeant(t *testing.T) {
	dir := filepath.Dir(write(t, "trial.csv", "y\n1"))
	_, err := datasets.Read(t.Context(), filepath.Join(dir, "trail.csv"), config{})
	if wantError(t, err, `did you mean "trial.csv"`); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v does not wrap fs.ErrNotExist", err)
	}
	_, err = datasets.Read(t.Context(), dir, config{})
	wantError(t, err, "is a folder")
}

func TestReadShowsProgressAndStops(t *testing.T) {
	content := "y,x\n" + strings.Repeat("1,2\n", 50_000)
	var last progress.Update
	ctx := progress.With(t.Context(), func(u progress.Update) { last = u })
	must(datasets.Read(ctx, write(t, "trial.csv", content), config{}))
	if want := (progress.Update{Task: "Reading trial.csv", Done: int64(len(content)), Total: int64(len(content)), Finished: true}); last != want {
		t.Errorf("the last update is %+v, want %+v", last, want)
	}

	for _, file := range []string{content, workbook(), npy("<f8", "(1,)", false, 1.0)} {
		ctx, stop := context.WithCancel(t.Context())
		_, err := datasets.Read(progress.With(ctx, func(progress.Update) { stop() }), write(t, "file", file), config{})
		if stop(); !errors.Is(err, context.Canceled) {
			t.Errorf("a stopped read gave %v", err)
		}
	}
}

// Whatever the file, Read gives an error or a table on which everything works.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"y,x\n1,2\n", "Title\n\ny;x\nkg;%\n1.234,5;\"a\r\nb\"\nTotal;3\n", "\"y\" \"x\"\n\"a\" TRUE 01/02/2024\n", "\xff\xfey\x00\n\x001\x00",
		"# y x\n(1) 5%\n", "sep=|\n,0,1\n-,-\n", gzipped("y\n1\n"), zipped("X.npy", npy("<f8", "(1, 2)", true, 1.0, 2)), npy("<U1", "(1,)", false, 'a'),
	} {
		f.Add([]byte(seed), uint8(0))
	}
	path := filepath.Join(f.TempDir(), "file")
	f.Fuzz(func(t *testing.T, content []byte, settings uint8) {
		must(0, os.WriteFile(path, content, 0o600))
		table, err := datasets.Read(t.Context(), path, config{
			Header: datasets.Header(settings % 3), Skip: int(settings >> 7), UnitRows: int(settings>>6) & 1, Decimal: rune("\x00\x00.,"[settings>>4&3]),
			Limits: datasets.Limits{Cells: 1e5, Columns: 1e3, Bytes: 1e6},
		})
		if err != nil {
			return
		}
		if rows, columns := table.Frame().Dims(); rows != table.Len() || columns != len(table.Names()) || table.String() == "" {
			t.Errorf("the frame is %d by %d, but the table is %s", rows, columns, spell(table))
		}
		if _, err := table.Data(datasets.Columns{}); err != nil {
			t.Errorf("rows to predict were refused: %v", err)
		}
	})
}
