package datasets_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/stonet"
)

type columns = datasets.Columns

// describe writes data on one line, as the predictors, their cells and their levels.
func describe(d *stonet.Data) string {
	text := fmt.Sprint(d.Predictors(), d.X().RawMatrix().Data)
	for _, name := range slices.Concat(d.Predictors(), d.Responses()) {
		if levels := d.Levels(name); levels != nil {
			text += fmt.Sprintf(" %s%v", name, levels)
		}
	}
	return text
}

func TestDataGivesColumnsTheirRoles(t *testing.T) {
	for name, c := range map[string]struct {
		file       string
		cols       columns
		want, note string
	}{
		"text is a category":  {"y,x,site\n1,2,b\n3,NA,a", columns{Response: "y"}, "[x site] [2 1 NaN 0] site[a b]", ""},
		"chosen predictors":   {"y,a,b,c\n1,2,3,4", columns{Response: "y", Predictors: []string{"c", "a"}}, "[c a] [4 2]", ""},
		"other roles":         {"y,z,drug,g,id,x\n1,2,TRUE,a,5,6", columns{Response: "y", OtherResponses: []string{"z"}, Treatment: "drug", Group: "g", Exclude: []string{"id"}}, "[x] [6]", ""},
		"numbers as category": {"y,x\n1,10\n2,9\n3,10", columns{Response: "y", Categorical: []string{"x", "y"}}, "[x] [1 0 1] x[9 10] y[1 2 3]", ""},
		"mixed as category":   {"y,x\n1,1\n2,2\n3,3+", columns{Response: "y", Categorical: []string{"x"}}, "[x] [0 1 2] x[1 2 3+]", ""},
		"text as numbers":     {"y;a;b;c\n1;007;2,5 %;true\n2;8;;false", columns{Response: "y", Numeric: []string{"a", "b", "c"}}, "[a b c] [7 2.5 1 8 NaN 0]", ""},
		"amounts of money":    {"y;a\n1;$1,200\n2;$30.50", columns{Response: "y", Numeric: []string{"a"}}, "[a] [1200 30.5]", ""},
		"one boolean value":   {"x\nTRUE", columns{}, "[x] [1] x[false true]", ""},
		"dates":               {"y,day\n1,1970-01-11", columns{Response: "y"}, "[day] [10]", "days since 1970-01-01"},
		"row names":           {"\"\",y,x\n1,5,3\n2,7,4", columns{Response: "y"}, "[x] [3 4]", "row names"},
		"empty column":        {"y,x,z\n1,,2", columns{Response: "y"}, "[z] [2]", `Set aside "x"`},
		"rows to predict":     {"x,z,odd\n1,,Inf\n2,,3", columns{}, "[x z odd] [1 NaN 1 2 NaN 0] odd[3 +Inf]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			d, err := tableOf(t, c.file).Data(c.cols)
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(d); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			wantText(t, d.String(), c.note)
		})
	}
}

func TestNumericMakesATwoValuedResponseANumber(t *testing.T) {
	table := tableOf(t, "y,x\n0,1\n1,2\n1,3")
	for wantClass, numeric := range map[bool][]string{true: nil, false: {"y"}} {
		if d := must(table.Data(columns{Response: "y", Numeric: numeric})); strings.Contains(d.String(), "class") != wantClass {
			t.Errorf("with Numeric %q:\n%v", numeric, d)
		}
	}
}

func TestDataRefusesWithTheCause(t *testing.T) {
	table := tableOf(t, "y,weight,drug,site\n1,2,0,a\n3,4,1,")
	for want, cols := range map[string]columns{
		`no column "wieght"; did you mean "weight"?`:   {Response: "wieght"},
		`no column "Site"; did you mean "site"?`:       {Response: "y", Categorical: []string{"Site"}},
		`"drug" is both treatment and covariate`:       {Response: "y", Treatment: "drug", Predictors: []string{"weight", "drug"}},
		`"y" is both response and predictor`:           {Response: "y", Predictors: []string{"y"}},
		`"y" is both response and excluded`:            {Response: "y", Exclude: []string{"y"}},
		`"y" is listed twice as response`:              {Response: "y", OtherResponses: []string{"y"}},
		"no Response":                                  {OtherResponses: []string{"y"}},
		"both Columns.Categorical and Columns.Numeric": {Categorical: []string{"drug"}, Numeric: []string{"drug"}},
		`row 1, column "site": "a" is not a number`:    {Response: "y", Numeric: []string{"site"}},
		`row 2, column "site": the group is missing`:   {Response: "y", Group: "site"},
		"no column left":                               {Response: "y", Exclude: []string{"weight", "drug", "site"}},
	} {
		_, err := table.Data(cols)
		wantError(t, err, want)
	}
	_, err := must(table.WithNumbers("x", []float64{1, math.Inf(1)})).Data(columns{Response: "y"})
	wantError(t, err, `row 2, column "x"`, "Inf")
}

func TestNilTableIsEmptyAndDoesNotPanic(t *testing.T) {
	var table *datasets.Table
	_, err := table.Data(columns{Response: "y"})
	wantError(t, err, "empty")
	_, err = table.Matrix()
	wantError(t, err, "empty")
	_, err = table.Numbers("y")
	wantError(t, err, "no column")
	wantError(t, table.Frame().Err, "empty")
	wantText(t, table.String(), "Rows")
}

func TestGroupsStayTogetherInASplit(t *testing.T) {
	file := "y,x,family\n"
	for i := range 40 {
		file += fmt.Sprintf("%d,%d,f%d\n", i, i%10, i%10)
	}
	train, test, err := must(tableOf(t, file).Data(columns{Response: "y", Group: "family"})).Split(0.3, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, family := range mat.Col(nil, 0, test.X()) {
		if slices.Contains(mat.Col(nil, 0, train.X()), family) {
			t.Errorf("family %v is on both sides", family)
		}
	}
}

func TestFrameConvertsBothWays(t *testing.T) {
	table := tableOf(t, "n,g,b\n1,a,TRUE\n2,,\n3,c,false\nNA,a,true")
	frame := table.Frame()
	if got, want := fmt.Sprint(frame.Types(), frame.Col("g").IsNaN(), frame.Col("n").IsNaN(), frame.Col("b").Float()),
		"[float string bool] [false true false false] [false false false true] [1 NaN 0 1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wantTable(t, must(datasets.FromFrame(frame)), spell(table))

	// An Int column would truncate the bound, and the appended value.
	large := frame.Filter(dataframe.F{Colname: "n", Comparator: series.GreaterEq, Comparando: 2.5})
	wantTable(t, must(datasets.FromFrame(large.RBind(tableOf(t, "n,g,b\n2.5,d,true").Frame()))), "n[3 2.5] g:text[c d] b:boolean[false true]")

	_, err := datasets.FromFrame(frame.Select("missing"))
	wantError(t, err, "carries an error")
}

func TestMatrixConvertsBothWays(t *testing.T) {
	m := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	table := must(datasets.FromMatrix(m, "a", "b"))
	if !mat.Equal(must(table.Matrix()), m) || must(table.Matrix("b")).At(1, 0) != 4 {
		t.Errorf("the matrix changed on its way through %s", spell(table))
	}
	m.Set(0, 0, 9)
	must(table.Numbers("a"))[1] = 9
	table.Summary().Table[1].Numbers[0] = 9
	wantTable(t, table, "a[1 3] b[2 4]")
	wantTable(t, must(datasets.FromMatrix(m.T())), "x1[9 2] x2[3 4]")

	_, err := tableOf(t, "y,x,site\n1,2,a\n3,4,b").Matrix()
	wantError(t, err, `column "site": "a" is not a number`)
	_, err = datasets.FromMatrix(m, "a")
	wantError(t, err, "2 columns but 1 name")
	_, err = datasets.FromMatrix(m, "a", "a")
	wantError(t, err, `already has a column "a"`)
	_, err = datasets.FromMatrix(nil)
	wantError(t, err, "nil")
}

func TestColumnsAreAddedAndRowsChosen(t *testing.T) {
	table := tableOf(t, "g,x\na,1\nb,2")
	wantTable(t, must(table.WithResult(table)), "g:text[a b] x[1 2] g_2:text[a b] x_2[1 2]")
	wantTable(t, must(table.Subset([]int{1, 1})), "g:text[b b] x[2 2]")
	wantTable(t, must(table.Select("x", "g")), "x[1 2] g:text[a b]")
	_, err := table.Select("z")
	wantError(t, err, `no column "z"`)
	_, err = table.WithNumbers("z", []float64{1})
	wantError(t, err, "1 value", "2 rows")
	_, err = table.Subset([]int{5})
	wantError(t, err, "no row 5")
}

func TestDescribeSkipsMissingCells(t *testing.T) {
	var got []float64
	for _, c := range tableOf(t, "x\n1\nNA\n5\n6\n8").Describe().Table[2:] {
		got = append(got, c.Numbers[0])
	}
	if want := []float64{1, 4, 5, math.Sqrt(26.0 / 3), 1, 5.5, 8}; !slices.Equal(got, want) {
		t.Errorf("missing, distinct, mean, SD, min, median and max are %v, want %v", got, want)
	}
}

func TestDisplayOfAWideTableIsShort(t *testing.T) {
	if text := must(datasets.FromMatrix(mat.NewDense(100, 2000, nil))).String(); len(text) > 4000 {
		t.Errorf("the display takes %d bytes", len(text))
	}
}

// Another file has other levels, other guessed types and another order.
func TestRowsToPredictAreMatchedByNameAndLabel(t *testing.T) {
	file := "y,x,zip,smoker\n"
	for i := range 60 {
		file += fmt.Sprintf("%d,%d,%s,%v\n", i+100*(i%3)+1000*(i%2), i, []string{"01234", "55555", "99999"}[i%3], i%2 == 1)
	}
	model := must(stonet.Train(t.Context(), must(tableOf(t, file).Data(columns{Response: "y"})), stonet.Config{Linear: true, Penalty: stonet.NoPenalty()}))
	predict := func(file string) (*stonet.Prediction, error) {
		return model.Predict(t.Context(), must(tableOf(t, file).Data(columns{})))
	}
	near(t, "prediction", must(predict("smoker;odd;zip;none;x\nTRUE;Inf;99999;;7,5")).Values()[0], 1207.5, 0.1)

	_, err := predict("x,zip,smoker\n1,01234,true\nn.d.,55555,true\n2,55555,true")
	wantError(t, err, `"x"`, `"n.d."`)
	_, err = predict("x,zip,smoker\n1,77777,true")
	wantError(t, err, `"zip"`, "77777")
}

func TestWeightsReachTheFit(t *testing.T) {
	// At each x, the weighted mean of y is x + 3.
	file := "y,x,w\n"
	for x := range 20 {
		file += fmt.Sprintf("%d,%d,1\n%d,%[2]d,3\n", x, x, x+4)
	}
	d := must(tableOf(t, file).Data(columns{Response: "y", Weight: "w"}))
	model := must(stonet.Train(t.Context(), d, stonet.Config{Linear: true, Penalty: stonet.NoPenalty()}))
	near(t, "prediction", must(model.Predict(t.Context(), must(tableOf(t, "x\n10").Data(columns{})))).Values()[0], 13, 0.05)

	for cell, want := range map[string]string{"": "the weight is missing", "-1": "the weight is -1", "heavy": `"heavy" is not a number`} {
		_, err := tableOf(t, "y,x,w\n1,2,1\n2,3,1\n3,4,"+cell).Data(columns{Response: "y", Weight: "w"})
		wantError(t, err, `column "w"`, want)
	}
}

func TestWarningsFollowTheData(t *testing.T) {
	wantText(t, must(tableOf(t, "g,y\na,1\nb,2\ntotal,3").Data(columns{Response: "y"})).String(), "Skipped line 4")
	wantText(t, must(tableOf(t, "x,day\n1,03/04/2024").Data(columns{})).String(), "ReadConfig.Dates")
}

func TestTypesSurviveAFrameAndAJoin(t *testing.T) {
	table := tableOf(t, ",y,day,b,dose\n0,1,2024-01-31,TRUE,1\n1,2,,false,2\n2,3,2024-02-01 10:30,true,n.d.")
	for _, copied := range []*datasets.Table{must(datasets.FromFrame(table.Frame())), must(new(datasets.Table).WithResult(table))} {
		wantTable(t, copied, spell(table))
		_, err := copied.Data(columns{Response: "y"})
		wantError(t, err, `"n.d." is not a number`)
		if got := must(copied.Data(columns{Response: "y", Exclude: []string{"dose"}})).Predictors(); !slices.Equal(got, []string{"day", "b"}) {
			t.Errorf("the predictors are %q", got)
		}
	}
}
