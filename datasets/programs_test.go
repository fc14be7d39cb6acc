package datasets_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/stonotes/stonotes/datasets"
)

func TestReadTakesWhatProgramsSave(t *testing.T) {
	checkReadings(t, []reading{
		{name: "Stata's missing values", file: "x\n.a\n1\n.\n.z", want: "x[_ 1 _ _]", note: `".a" (1)`},
		{name: "SPSS's blanks", file: "\ufeffid;x\n1; \n2;,5", want: "id[1 2] x[_ 0.5]"},
		{name: "German Excel", file: "ok;x\nWAHR;1,5\nFALSCH;#ZAHL!", want: "ok:boolean[true false] x[1.5 _]"},
		{name: "zeros kept from Excel", file: "id,y\n=\"007\",1", want: "id:text[007] y[1]"},
		{name: "R's escaped quotes", file: `"a" "b"` + "\n" + `"say \"hi\" now" 1` + "\n" + `"C:\" 2`, want: `a:text["say \"hi\" now" C:\] b[1 2]`},
		{name: "R's one row that ends in a gap", file: "\"y\" \"x\"\n\"1\" 5 NA", want: "rownames[1] y[5] x[_]"},
		{name: "row numbers and only text", file: ",g,h\n0,a,b\n1,c,d", want: "rownames[0 1] g:text[a c] h:text[b d]"},
		{name: "row numbers and a stray cell", file: ",g,x\n1,a,unknown\n2,b,5\n3,c,6", want: "rownames[1 2 3] g:text[a b c] x:text[unknown 5 6]", warning: "line 2"},
		{name: "decimal commas first, then text", file: "x;g;h\n1,5;a;b\n2,5;c;d\n3,5;e;f", want: "x[1.5 2.5 3.5] g:text[a c e] h:text[b d f]"},
		{name: "decimal commas under a comma", file: "g;h;dose, mg\na;b;1,5", want: "g:text[a] h:text[b] dose, mg[1.5]"},
		{name: "one dash in the first row", file: "y,x\n-,\n1,2", want: "y[_ 1] x[_ 2]"},
		{name: "Qualtrics", file: "Q1,Q2\nYour age?,Rate from 1 to 5\n" + `"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"` + "\n34,5\n35,4\n36,3", want: "Q1[34 35 36] Q2[5 4 3]", warning: "line 3"},
		{name: "numbered samples", file: "gene,1,2,3\nA,0.5,0.6,0.9", want: "gene:text[A] 1[0.5] 2[0.6] 3[0.9]", warning: "taken for the header"},
		{name: "wavelengths", file: "id,400.1,400.2,400.3\nA,5,6,9", want: "id:text[A] 400.1[5] 400.2[6] 400.3[9]", warning: "taken for the header"},
		{name: "point of either use between tabs", file: "y\tx\n1\t1.200\n2\t950", want: "y[1 2] x[1.2 950]", warning: "ReadConfig.Decimal"},
		{name: "amounts of either mark", file: "y;x\n1;$1,200", want: "y[1] x:text[$1,200]", warning: "ReadConfig.Decimal"},
		{name: "stray among amounts", file: "y,x\n1,5%\n2,6%\n3,7%\n4,n.d.", want: "y[1 2 3 4] x:text[5% 6% 7% n.d.]", warning: `line 5, column "x": "n.d."`},
		{name: "named zone", file: "y,t\n1,2024-01-31 10:00 CET", want: `y[1] t:text["2024-01-31 10:00 CET"]`, warning: "zone"},
	})
}

func TestReadTakesLocalDates(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-02-03": {"2024年2月3日", "2024. 2. 3.", "2024.02.03.", "3. 2. 2024", "3 févr. 2024", "3. Februar 2024", "3 de febrero de 2024",
			"03/fev/2024", "Saturday, February 3, 2024", "3rd February 2024"},
		"2024-09-15":          {"15 Sept 2024", "15-set-2024"},
		"2024-02-03 10:30:00": {"03FEB2024:10:30:00", "3.2.2024 10.30", "3.2.2024 10.30.00", "Sat, 03 Feb 2024 10:30:00 GMT"},
	} {
		for _, spelling := range spellings {
			if got := must(tableOf(t, "y;d\n1;"+spelling).Text("d"))[0]; got != want {
				t.Errorf("%s was read as %s, want %s", spelling, got, want)
			}
		}
	}
}

func TestNumericTakesAmountsAsSpreadsheetsShowThem(t *testing.T) {
	for cells, want := range map[string]string{
		"$1,200.50\n2; $-  \n3; $(5.00)\n4;($6.00)": "[x] [1200.5 0 -5 -6]",
		"R$ 1.200,50": "[x] [1200.5]",
		"70 kg":       "[x] [70]",
	} {
		if got := describe(must(tableOf(t, "y;x\n1;"+cells).Data(columns{Response: "y", Numeric: []string{"x"}}))); got != want {
			t.Errorf("%q gives %s, want %s", cells, got, want)
		}
	}
}

func TestRowNumbersNeverBecomeAPredictor(t *testing.T) {
	for name, table := range map[string]*datasets.Table{
		"stacked by pandas": tableOf(t, ",y,x\n0,1,2\n1,2,3\n2,3,4\n0,4,5"),
		"saved twice":       tableOf(t, ",Unnamed: 0,y,x\n0,0,1,2\n1,1,2,3"),
		"exported":          tableOf(t, saved(t, tableOf(t, ",y,x\n0,1,2\n1,2,3"), datasets.WriteConfig{})),
	} {
		if got := must(table.Data(columns{Response: "y"})).Predictors(); len(got) != 1 || got[0] != "x" {
			t.Errorf("%s: the predictors are %q", name, got)
		}
	}
}

func TestCellMergedDownInTheLastColumnIsRepeated(t *testing.T) {
	book := excelize.NewFile()
	for address, value := range map[string]string{"A1": "y", "B1": "site", "A2": "1", "B2": "Oslo", "A3": "2"} {
		must(0, book.SetCellDefault("Sheet1", address, value))
	}
	must(0, book.MergeCell("Sheet1", "B2", "B3"))
	wantTable(t, tableOf(t, must(book.WriteToBuffer()).String()), "y[1 2] site:text[Oslo Oslo]")
}

func TestFormulaWithNoResultIsReported(t *testing.T) {
	book := excelize.NewFile()
	must(0, book.SetSheetRow("Sheet1", "A1", &[]string{"y", "twice"}))
	must(0, book.SetCellInt("Sheet1", "A2", 1))
	must(0, book.SetCellFormula("Sheet1", "B2", "2*A2"))
	// This library marks the result as text; others leave its type out.
	content := must(book.WriteToBuffer())
	var members []string
	for _, f := range must(zip.NewReader(bytes.NewReader(content.Bytes()), int64(content.Len()))).File {
		members = append(members, f.Name, strings.ReplaceAll(string(must(io.ReadAll(must(f.Open())))), ` t="str"`, ""))
	}
	checkReadings(t, []reading{{file: zipped(members...), want: "y[1] twice[_]", warning: "B2"}})
}

func TestNumbersInAnArrayOfTextAreNumbers(t *testing.T) {
	array := npy("|S3", "(2, 2)", false, []byte("1.5a\x00\x00nanb\x00\x00")...)
	wantTable(t, tableOf(t, zipped("arr_0.npy", array)), "arr_0_1[1.5 _] arr_0_2:text[a b]")
}
