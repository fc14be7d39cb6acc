package datasets_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/stonotes/stonotes/datasets"
)

type config = datasets.ReadConfig

// reading is a file, the table that it holds, and what the reader must say of it.
type reading struct {
	name, file string
	cfg        config
	want       string
	note       string
	warning    string // "" means that there must be none
}

func checkReadings(t *testing.T, cases []reading) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			table, err := readText(t, c.file, c.cfg)
			if err != nil {
				t.Fatal(err)
			}
			wantTable(t, table, c.want)
			s := table.Summary()
			wantText(t, strings.Join(s.Notes, "\n"), c.note)
			wantText(t, strings.Join(s.Warnings, "\n"), c.warning)
			if c.warning == "" && len(s.Warnings) > 0 {
				t.Errorf("needless warnings: %q", s.Warnings)
			}
		})
	}
}

func TestReadDecodesText(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		return must(unicode.UTF16(order, bom).NewEncoder().String("y\tgröße\r\n1\t2\r\n"))
	}
	checkReadings(t, []reading{
		{name: "byte-order mark", file: "\ufeffy,x\n1,2", want: "y[1] x[2]"},
		{name: "byte-order mark before a quote", file: "\ufeff\"y\",\"x\"\n1,2", want: "y[1] x[2]"},
		{name: "Latin-1 header", file: "y,gr\xf6\xdfe\n1,2", want: "y[1] größe[2]", note: "Windows-1252"},
		{name: "Windows-1252 cell", file: "y,x\n1,\x80uro", want: "y[1] x:text[€uro]", note: "Windows-1252"},
		{name: "UTF-16", file: utf16(unicode.LittleEndian, unicode.UseBOM), want: "y[1] größe[2]", note: "UTF-16LE"},
		{name: "UTF-16 big-endian", file: utf16(unicode.BigEndian, unicode.UseBOM), want: "y[1] größe[2]", note: "UTF-16BE"},
		{name: "UTF-16 with no mark", file: utf16(unicode.LittleEndian, unicode.IgnoreBOM), want: "y[1] größe[2]"},
		{name: "named encoding", file: must(japanese.ShiftJIS.NewEncoder().String("y,表\n1,2")), cfg: config{Encoding: "shift_jis"}, want: "y[1] 表[2]"},
		{name: "carriage returns", file: "y,x\r1,2\r3,4\r", want: "y[1 3] x[2 4]"},
		{name: "mixed line ends and Ctrl-Z", file: "y,x\r\n1,2\n3,4\r\n\x1a", want: "y[1 3] x[2 4]"},
		{name: "separate accents", file: "y,x\n1,e\u0301\n2,é", want: "y[1 2] x:text[é é]"},
	})
}

func TestReadSplitsCells(t *testing.T) {
	checkReadings(t, []reading{
		{name: "semicolons", file: "y;x\n1;2", want: "y[1] x[2]", note: "semicolons"},
		{name: "tabs", file: "y\tx\tz\n1\t\t3", want: "y[1] x[_] z[3]", note: "tabs"},
		{name: "runs of spaces", file: "  y   x\n  1 2.5 \n 30\t\t4", want: "y[1 30] x[2.5 4]", note: "spaces"},
		{name: "spaces and decimal commas", file: "y x\n1,5 2,5\n3,5 4,5", want: "y[1.5 3.5] x[2.5 4.5]"},
		{name: "comma in a name", file: "y;Gewicht, kg\n1;70,5\n2;80,25", want: "y[1 2] Gewicht, kg[70.5 80.25]"},
		{name: "Excel's hint", file: "sep=;\ny;x\n1;2", want: "y[1] x[2]"},
		{name: "padding", file: "y, x , z\n1, 2 , \"a, b\" ", want: `y[1] x[2] z:text["a, b"]`},
		{name: "quotes", file: "y,x\n1,\"a \"\"b\"\"\r\nc\"\n2,5\" pipe", want: `y[1 2] x:text["a \"b\"\nc" "5\" pipe"]`},
		{name: "delimiter ends the rows", file: "y,x\n1,2,\n3,4,", want: "y[1 3] x[2 4]"},
		{name: "delimiter ends the header", file: "y,x,\n1,2\n3,4", want: "y[1 3] x[2 4]"},
		{name: "one column of words", file: "city\nNew York\nOslo", want: `city:text["New York" Oslo]`},
		{name: "one column with decimal commas", file: "x\n1,5\n2\n2,25", want: "x[1.5 2 2.25]"},
		{name: "one column of dates", file: "day\n31 Jan 2024\n1 Feb 2024", want: "day:date[2024-01-31 2024-02-01]"},
		{name: "Markdown", file: "```\n| y | x |\n|---|--:|\n| 1 | 2 |\n| 3 | 4 |\n```", want: "y[1 3] x[2 4]", warning: "line 6"},
		{name: "given delimiter", file: "a;b,c\nd;e,f", cfg: config{Delimiter: ';'}, want: "a:text[d] b,c:text[e,f]"},
	})
}

func TestReadFindsTheTable(t *testing.T) {
	const want = "y[1 3] x[2 4]"
	checkReadings(t, []reading{
		{name: "title", file: "My study\ny,x\n1,2", want: "y[1] x[2]", note: `line 1 above the table, starting with "My study"`},
		{name: "padded title", file: "My study,\ny,x\n1,2", want: "y[1] x[2]", note: "line 1"},
		{name: "title with a comma", file: "Oslo, 2024\n\ny;x\n1;2\n3;4", want: want},
		{name: "title as wide as the table", file: "Oslo, spring\n\ny,x\n1,2\n3,4", want: want},
		{name: "export details", file: "Rows:,2\nBy:,me\ny,x\n1,2\n3,4", want: want, note: "lines 1 to 2"},
		{name: "comments", file: "# by A, B\n# today\ny,x\n1,2\n# half way\n3,4", want: want, note: "a comment"},
		{name: "NumPy's header", file: "# y x\n1 2\n3 4", want: want},
		{name: "group names", file: ",before,,after,\nid,a,b,c,d\n1,2,3,4,5", want: "id[1] a[2] b[3] c[4] d[5]"},
		{name: "group name over one column", file: ",Values\ng,x\na,1", want: "g:text[a] x[1]", warning: "if line 1 is the header"},
		{name: "repeated group names", file: "g,g\ny,x\n1,2\n3,4", want: want},
		{name: "given skip", file: "a,b\ny,x\n1,2\n3,4", cfg: config{Skip: 1}, want: want},
		{name: "units", file: "y,x\nkg,cm\n1,2", want: "y[1] x[2]", note: "units on line 2"},
		{name: "a unit for one column", file: "y,x\n,[furlong]\n1,2\n3,4", want: want, note: "units"},
		{name: "labels that look like units", file: "g,size\na,M\nb,38\nc,40", want: "g:text[a b c] size:text[M 38 40]", warning: "line 2"},
		{name: "dashes for no unit", file: "y,x\n-,-\n1,2\n3,4", want: want, note: "units"},
		{name: "dashes for gaps", file: "y,x\n-,-\n1,-\n3,4", want: "y[_ 1 3] x[_ _ 4]"},
		{name: "descriptions", file: "y,x\nHow old?,How tall?\n1,2\n3,4", want: want, warning: "line 2"},
		{name: "given unit rows", file: "y,x\n1000,1000\n1,2\n3,4", cfg: config{UnitRows: 1}, want: want},
		{name: "no unit rows", file: "y,x\n1,kg\n3,4", cfg: config{UnitRows: -1}, want: "y[1 3] x:text[kg 4]", warning: "line 2"},
		{name: "stray cell in the first row", file: "g,x\na,n.d.\nb,1\nc,2", want: "g:text[a b c] x:text[n.d. 1 2]", warning: "line 2"},
		{name: "gaps in the first row", file: "g,x,z\na,,NA\nb,1,2\nc,3,4", want: "g:text[a b c] x[_ 1 3] z[_ 2 4]"},
		{name: "no header", file: "1.5,2\n3.5,4", want: "x1[1.5 3.5] x2[2 4]", warning: "no header"},
		{name: "no header, with text", file: "M,0.4\nF,0.5", want: "x1:text[M F] x2[0.4 0.5]", warning: "no header"},
		{name: "no header, with gaps first", file: "1,,\n2,3,4\n5,6,7", want: "x1[1 2 5] x2[_ 3 6] x3[_ 4 7]", warning: "no header"},
		{name: "given no header", file: "a,b\nc,d", cfg: config{Header: datasets.NoHeader}, want: "x1:text[a c] x2:text[b d]"},
		{name: "given header", file: "1,2\n3,4", cfg: config{Header: datasets.WithHeader}, want: "1[3] 2[4]"},
		{name: "years as names", file: "land,2020,2021\nNO,1,5", want: "land:text[NO] 2020[1] 2021[5]", warning: "taken for the header"},
		{name: "pandas' default names", file: ",0,1\n0,5,6\n1,7,9", want: "rownames[0 1] 0[5 7] 1[6 9]", note: "row names", warning: "taken for the header"},
		{name: "repeated names", file: "x,x,y\n1,2,3", want: "x[1] x_2[2] y[3]", warning: `renamed "x_2"`},
		{name: "repeated names that collide", file: "x,x,x_2\n1,2,3", want: "x[1] x_3[2] x_2[3]", warning: "x_3"},
		{name: "R's write.csv", file: "\"\",\"y\"\n\"1\",5\n\"2\",7", want: "rownames[1 2] y[5 7]", note: "row names"},
		{name: "R's write.table", file: "\"y\" \"x\"\n\"a\" 1 2\n\"b\" 3 4", want: "rownames:text[a b] " + want, note: "row names"},
		{name: "R's write.table with units of text", file: "y\tx\na\t1\t2\nb\t3\t4", want: "rownames:text[a b] " + want},
		{name: "empty rows", file: "y,x\n1,2\n\n3,4\n,\n,", want: want, note: "3 empty rows"},
		{name: "empty line in one column", file: "y\n1\n\n3\n\n", want: "y[1 _ 3]"},
		{name: "empty columns", file: ",y,,x,z\n,1,,2,\n,3,,4,", want: want + " z[_ _]", note: "no name and no values"},
		{name: "totals and a note", file: "y,x\n1,2\n3,4\nTotal,6\n\nSource: us", want: want, warning: "lines 4 to 6"},
		{name: "means at the end", file: "g,x\na,2\nMean,2", want: "g:text[a Mean] x[2 2]", warning: "line 3"},
		{name: "two tables", file: "a,b\n1,2\n\ny,x,z\n1,2,0\n3,4,0", want: want + " z[0 0]", warning: "another table"},
		{name: "totals kept", file: "g,x\na,2\nTotal,6", cfg: config{Rows: 2}, want: "g:text[a Total] x[2 6]"},
		{name: "total as a label", file: "g,x\na,1\ntotal,2\na,3\ntotal,4", want: "g:text[a total a total] x[1 2 3 4]", warning: "Line 3"},
		{name: "last row with one cell", file: "g,x\na,1\nNew York,", want: `g:text[a "New York"] x[1 _]`},
		{name: "joined files", file: "y,x\n1,2\ny,x\n3,4", want: want, note: "header again"},
		{name: "first rows", file: "y,x\n1,2\n3,4\n5,6", cfg: config{Rows: 2}, want: want},
		{name: "only text", file: "Staff\nname,site\nAda,Oslo", want: "name:text[Ada] site:text[Oslo]"},
	})
}

func TestReadParsesNumbers(t *testing.T) {
	checkReadings(t, []reading{
		{name: "decimal commas", file: "y;x\n1,5;2,5", want: "y[1.5] x[2.5]", note: "decimal commas"},
		{name: "decimal commas among whole numbers", file: "y;x\n1,5;2\n2;3", cfg: config{Delimiter: ';'}, want: "y[1.5 2] x[2 3]"},
		{name: "thousands commas", file: "y,x\n\"1,234.5\",\"12,34,567\"\n\"2,000\",1", want: "y[1234.5 2000] x[1234567 1]", note: "thousands"},
		{name: "thousands points", file: "y;x\n1.234,5;1\n2.000;2", want: "y[1234.5 2000] x[1 2]"},
		{name: "thousands spaces and apostrophes", file: "y;x\n1\u202f234,5;1'234\n2\xa0000;5", want: "y[1234.5 2000] x[1234 5]"},
		{name: "thousands told by another column", file: "y;x\n1.234;2,5", want: "y[1234] x[2.5]", warning: "thousands mark"},
		{name: "three decimals between commas", file: "y,x\n1.234,2", want: "y[1.234] x[2]"},
		{name: "three decimals between semicolons", file: "y;x\n1,234;2", want: "y[1.234] x[2]", warning: "ReadConfig.Decimal"},
		{name: "given decimal point", file: "y,x\n\"1,234\",2", cfg: config{Decimal: '.'}, want: "y[1234] x[2]"},
		{name: "given decimal comma", file: "y;x\n1.234;2,500", cfg: config{Decimal: ','}, want: "y[1234] x[2.5]"},
		{name: "typography", file: "y,x\n−1,１２\n+.5,1E3", want: "y[-1 0.5] x[12 1000]"},
		{name: "accountants' negatives", file: "y\n(1.5)\n2.5-\n3", want: "y[-1.5 -2.5 3]", warning: "read as negative"},
		{name: "leading zeros", file: "zip\n01234\n99999", want: "zip:text[01234 99999]", note: "leading zeros"},
		{name: "more digits than a float has", file: "id\n1\n12345678901234567890", want: "id:text[1 12345678901234567890]"},
		{name: "fraction after many whole numbers", file: "a\n" + strings.Repeat("1\n", 50_000) + "2.5", want: "a[" + strings.Repeat("1 ", 50_000) + "2.5]"},
		{name: "text after many numbers keeps their spelling", file: "a\n" + strings.Repeat("1.50\n", 500) + "x", want: "a:text[" + strings.Repeat("1.50 ", 500) + "x]", warning: "line 502"},
	})
}

func TestReadFindsMissingCells(t *testing.T) {
	checkReadings(t, []reading{
		{name: "usual markers", file: "a\n1.5\n?\n.\n#N/A\nNA\nnan\n?\n2", want: "a[1.5 _ _ _ _ _ _ 2]", note: `"#N/A" (1), "." (1), "?" (2)`},
		{name: "own markers add to the usual", file: "a\n1\nn.d.\nNA", cfg: config{Missing: []string{"n.d."}}, want: "a[1 _ _]"},
		{name: "empty text and empty number", file: "g,x\na,1\n,2\nb,", want: "g:text[a _ b] x[1 2 _]"},
		{name: "words that are missing only among numbers", file: "g,x\nNone,1\n-,None\nMild,-", want: "g:text[None - Mild] x[1 _ _]"},
		{name: "Namibia", file: "c,x\nNA,1\nZA,2", want: "c:text[_ ZA] x[1 2]", warning: "ReadConfig.Text"},
		{name: "Namibia as text", file: "c,x\nNA,1\nZA,NA", cfg: config{Text: []string{"c"}}, want: "c:text[NA ZA] x[1 _]"},
		{name: "markers of one column", file: "c,x,z\nNA,99,99\nZA,2,3", cfg: config{MissingIn: map[string][]string{"c": nil, "x": {"99"}}}, want: "c:text[NA ZA] x[_ 2] z[99 3]"},
		{name: "numeric code", file: "a,b\n-999,\"1,000.5\"\n-999.0,-999.00\n1,1", cfg: config{Missing: []string{"-999"}}, want: "a[_ _ 1] b[1000.5 _ 1]"},
		{name: "likely numeric code", file: "a\n5\n-999", want: "a[5 -999]", warning: "-999"},
	})
}

func TestReadParsesBooleansAndDates(t *testing.T) {
	const days = "d:date[2024-01-31 2024-02-01] x[1 2]"
	checkReadings(t, []reading{
		{name: "booleans in any case", file: "a\nTRUE\nFALSE\nTrue\nNA\nfalse", want: "a:boolean[true false true _ false]"},
		{name: "labels that differ in case", file: "a,x\nYes,1\nyes,2", want: "a:text[Yes yes] x[1 2]", warning: "letter case"},
		{name: "year first", file: "d,x\n2024-01-31,1\n2024/2/1,2", want: days},
		{name: "day first", file: "d,x\n31/01/2024,1\n01/02/2024,2", want: days, note: "day first"},
		{name: "month first", file: "d,x\n1/31/2024,1\n2/1/2024,2", want: days, note: "month first"},
		{name: "points", file: "d,x\n01.02.2024,1", want: "d:date[2024-02-01] x[1]"},
		{name: "month names", file: "d,x\n31JAN2024,1\n\"February 1, 2024\",2", want: days},
		{name: "short years", file: "d,x\n31-Jan-24,1\n1-Feb-24,2", want: days, warning: "two digits"},
		{name: "times", file: "d\n2024-01-31T23:30:00.25+01:00\n2024-01-31 1:05 pm", want: `d:date["2024-01-31 22:30:00.25" "2024-01-31 13:05:00"]`},
		{name: "given order", file: "d,x\n01/02/2024,1", cfg: config{Dates: datasets.MonthFirst}, want: "d:date[2024-01-02] x[1]"},
		{name: "version numbers", file: "v,x\n1.2.10,1", want: "v:text[1.2.10] x[1]"},
	})
}

// Each of these columns is kept as written, with a warning, and refused when used.
func TestDoubtfulCellsAreNamed(t *testing.T) {
	for cells, want := range map[string][]string{
		"1|2|n.d.":              {`line 4, column "a": "n.d." is not a number`, "ReadConfig.Missing"},
		"true|2|0.5":            {`line 2, column "a": "true" is not a number`},
		"true|false|2":          {`line 4, column "a": "2" is not true or false`},
		"1|1_000|0x10|4":        {`line 3, column "a": "1_000" is not a number (2 cells are not)`},
		"5%|7%":                 {`line 2, column "a": "5%" is a number with a unit`, "Columns.Numeric"},
		"70.5 kg|80 kg":         {`"70.5 kg" is a number with a unit`},
		"1.5|2,5":               {`line 3, column "a": "2,5" has a decimal comma`, "line 2"},
		"1|-Inf":                {`line 3, column "a": "-Inf" is infinite`},
		"01/02/2024|03/04/2024": {`line 2, column "a": "01/02/2024" could have the day or the month first`, "ReadConfig.Dates"},
		"2024-01-31|2024-02-31": {`line 3, column "a": "2024-02-31" is not a date`},
	} {
		t.Run(cells, func(t *testing.T) {
			table := tableOf(t, "y;x;a\n1;2;"+strings.ReplaceAll(cells, "|", "\n3;4;"))
			if got := strings.Join(must(table.Text("a")), "|"); got != cells {
				t.Errorf("the cells became %s", got)
			}
			wantText(t, remarks(table), want...)
			_, err := table.Data(datasets.Columns{Response: "y"})
			wantError(t, err, want...)
			must(table.Data(datasets.Columns{Response: "y", Exclude: []string{"a"}}))
			must(table.Data(datasets.Columns{}))
		})
	}
}

// refusal is a file that Read must refuse, and the parts of its message.
type refusal struct {
	file string
	cfg  config
	want []string
}

func checkRefusals(t *testing.T, cases map[string]refusal) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			_, err := readText(t, c.file, c.cfg)
			wantError(t, err, c.want...)
		})
	}
}

func TestReadRefusesWithTheCause(t *testing.T) {
	checkRefusals(t, map[string]refusal{
		"empty file":          {want: []string{"trial.csv is empty"}},
		"header only":         {file: "y,x\n", want: []string{"no rows"}},
		"either delimiter":    {file: "a;b,c\nd;e,f", want: []string{"line 1", "commas or by semicolons", "ReadConfig.Delimiter"}},
		"comma of either use": {file: "y,x\n1,\"1,234\"", want: []string{`line 2, column "x": "1,234"`, "ReadConfig.Decimal"}},
		"point of either use": {file: "y;x\n1;1.234", want: []string{`line 2, column "x": "1.234"`, "ReadConfig.Decimal"}},
		"long row":            {file: "y,x\n1,2\n3,4,5\n6,7", want: []string{"line 3 has 3 cells", "header on line 1 has 2"}},
		"every row long":      {file: "y,x\n1,5,2\n3,4,5", want: []string{"line 2 has 3 cells", "ReadConfig.Skip"}},
		"last row cut off":    {file: "y,x,z\n1,2,3\n4,5", want: []string{"line 3 has 2 cells"}},
		"title as the header": {file: "Study\ny,x\n1,2", cfg: config{Header: datasets.WithHeader}, want: []string{"line 2", "ReadConfig.Skip"}},
		"open quote":          {file: "y,x\n1,\"a\n2,b", want: []string{"line 2", "not closed"}},
		"two stray quotes":    {file: "y,x\n1,\"a\n2,b\n3,\"c\n4,d", want: []string{"line 2", "not closed"}},
		"old Excel":           {file: "\xd0\xcf\x11\xe0\xa1\xb1", want: []string{".xls", "save the table as"}},
		"JSON":                {file: `[{"y": 1}]`, want: []string{"JSON"}},
		"web page":            {file: "<!DOCTYPE html>\n<p>Sign in", want: []string{"web page"}},
		"binary":              {file: "\x01\x02\x03\x04\x00\x00\x05", want: []string{"binary"}},
		"unknown column":      {file: "weight\n1", cfg: config{Text: []string{"wieght"}}, want: []string{`did you mean "weight"`}},
		"bad delimiter":       {cfg: config{Delimiter: '"'}, want: []string{"ReadConfig.Delimiter"}},
		"bad decimal":         {cfg: config{Decimal: ';'}, want: []string{"ReadConfig.Decimal"}},
		"bad encoding":        {cfg: config{Encoding: "klingon"}, want: []string{"ReadConfig.Encoding"}},
		"negative skip":       {cfg: config{Skip: -1}, want: []string{"ReadConfig.Skip"}},
	})
}
