package catalogue

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/table"
)

// uci credits a data set of the UCI Machine Learning Repository.
func uci(id int, makers string) Credit {
	return Credit{makers, "CC BY 4.0, the repository's usual licence", "https://archive.ics.uci.edu/dataset/" + strconv.Itoa(id)}
}

// Communities, STAR and Bike are prepared as by Romano, Patterson and Candès
// (2019), Conformalized Quantile Regression.
func regressionSets() []Entry {
	ctSlices := uci(206, "Graf, Kriegel, Schubert, Pölsterl and Cavallaro (2011), MICCAI")
	ctRoles := Roles{Response: "reference", Exclude: []string{"patientId"}}
	bike := uci(275, "Fanaee-T and Gama (2014), Progress in Artificial Intelligence 2")
	bike.Licence += "; the terms of Kaggle's cut are unchecked"
	return []Entry{
		{
			Name: "liver", Title: "Drinks a day from five blood tests",
			Credit: uci(60, "BUPA Medical Research; donated by R. Forsyth (1990)"),
			Rows:   345, Columns: 6, Roles: Roles{Response: "drinks"},
			files: []string{"liver/bupa.data"}, prepared: "regression/liver.csv.gz",
			prepare: func(r *recipe) *table.Table {
				t := r.rename(r.read(r.paths[0], withHeader), "mcv", "alkphos", "sgpt", "sgot", "gammagt", "drinks", "selector")
				return r.responseLast(t, "selector")
			},
		},
		{
			Name: "qsar_fish", Title: "Toxicity of chemicals to fish from six molecular descriptors",
			Credit: uci(504, "Cassotti, Ballabio, Todeschini and Consonni (2015), SAR and QSAR in Environmental Research 26(3)"),
			Rows:   908, Columns: 7, Roles: Roles{Response: "LC50"},
			files: []string{"qsar_fish/qsar_fish_toxicity.csv"}, prepared: "regression/qsar_fish.csv.gz", digits: 10,
			prepare: func(r *recipe) *table.Table {
				return r.rename(r.read(r.paths[0], withHeader), "CIC0", "SM1_DzZ", "GATS1i", "NdsCH", "NdssC", "MLOGP", "LC50")
			},
		},
		{
			Name: "communities_crime", Title: "Violent crime in US communities from census figures",
			Credit: uci(183, "Redmond and Baveja (2002), European Journal of Operational Research 141"),
			Rows:   1994, Columns: 101, Roles: Roles{Response: "ViolentCrimesPerPop"},
			files:    []string{"communities_crime/communities.data", "communities_crime/communities_attributes.csv"},
			prepared: "regression/communities_crime.csv.gz", prepare: prepareCommunities, digits: 4,
		},
		{
			Name: "star", Title: "Test scores of Tennessee pupils from class size and background",
			Credit: Credit{
				"Achilles et al. (2008), Tennessee's Project STAR, as laid out by Kleiber and Zeileis for the R package AER",
				"GPL-2 or GPL-3, as part of AER", "https://doi.org/10.7910/DVN/SIWH9F",
			},
			Note: "Only complete cases are kept, and categories are coded as whole numbers.",
			Rows: 2161, Columns: 40, Roles: Roles{Response: "total_score"},
			files: []string{"star/STAR.csv"}, prepared: "regression/star.csv.gz", prepare: prepareSTAR,
		},
		{
			Name: "abalone", Title: "Age of abalones, in rings, from their size and weight",
			Credit: uci(1, "Nash, Sellers, Talbot, Cawthorn and Ford (1994)"),
			Rows:   4177, Columns: 9, Roles: Roles{Response: "rings"},
			files: []string{"abalone/abalone.csv"}, prepared: "regression/abalone.csv.gz",
			prepare: func(r *recipe) *table.Table {
				return r.rename(r.read(r.paths[0], noHeader),
					"sex", "length", "diameter", "height", "whole_weight", "shucked_weight", "viscera_weight", "shell_weight", "rings")
			},
		},
		{
			Name: "parkinsons", Title: "Severity of Parkinson's disease from recordings of the voice",
			Credit: uci(189, "Tsanas, Little, McSharry and Ramig (2010), IEEE Transactions on Biomedical Engineering 57(4)"),
			Note:   `The column motor_UPDRS is a part of the response; the rows repeat 42 people, so to test on new people set Columns.Group to "subject".`,
			Rows:   5875, Columns: 22, Roles: Roles{Response: "total_UPDRS", Exclude: []string{"subject", "motor_UPDRS"}},
			files: []string{"parkinsons/parkinsons_updrs.data"}, prepared: "regression/parkinsons.csv.gz", prepare: prepareParkinsons,
		},
		{
			Name: "power_plant", Title: "Output of a power plant from the weather",
			Credit: uci(294, "Tüfekci (2014); Kaya, Tüfekci and Gürgen (2012)"),
			Rows:   9568, Columns: 5, Roles: Roles{Response: "PE"},
			files: []string{"power_plant/data.txt"}, prepared: "regression/power_plant.csv.gz",
			prepare: func(r *recipe) *table.Table {
				return r.rename(r.read(r.paths[0], noHeader), "AT", "V", "AP", "RH", "PE")
			},
		},
		{
			Name: "bike", Title: "Bicycles hired each hour from the time and the weather", Credit: bike,
			Rows: 10886, Columns: 19, Roles: Roles{Response: "count"},
			files: []string{"bike/bike_train.csv"}, prepared: "regression/bike.csv.gz", prepare: prepareBike,
		},
		{
			Name: "protein", Title: "Error of predicted protein structures from nine properties",
			Credit: uci(265, "P. S. Rana (2013), from CASP 5 to 9"),
			Rows:   45730, Columns: 10, Roles: Roles{Response: "RMSD"},
			files: []string{"protein/CASP.csv"}, prepared: "regression/protein.csv.gz", digits: 12,
			prepare: func(r *recipe) *table.Table { return r.responseLast(r.read(r.paths[0], withHeader)) },
		},
		{
			Name: "ct_slices", Title: "Position of CT slices along the body", Credit: ctSlices,
			Note: `Neighbouring slices are nearly equal, so to test on new people set Columns.Group to "patientId".`,
			Rows: 53500, Columns: 386, Roles: ctRoles,
			files: []string{"ct_slices/ct_slices.zip"}, prepared: "regression/ct_slices.csv.gz",
			prepare: func(r *recipe) *table.Table {
				opt := withHeader
				opt.Sheet = "slice_localization_data.csv"
				return r.read(r.paths[0], opt)
			},
		},
		{
			Name: "ct_slices_682", Title: "The first rows of ct_slices", Credit: ctSlices,
			Note: "These rows come from two patients: they show that code runs, and cannot reproduce published results.",
			Rows: 682, Columns: 386, Roles: ctRoles, prepared: "regression/ct_slices_682.csv.gz",
		},
		{
			Name: "year", Title: "Year of a song's release from its timbre",
			Credit: uci(203, "T. Bertin-Mahieux (2011), from the Million Song Dataset"),
			Rows:   515345, Columns: 91, TrainRows: 463715, Roles: Roles{Response: "year"},
			files: []string{"year/yearpredictionmsd.zip"}, prepared: "regression/year.csv.gz",
			prepare: func(r *recipe) *table.Table {
				opt := noHeader
				opt.Sheet = "YearPredictionMSD.txt"
				names := slices.Concat([]string{"year"}, numbered("timbre_mean", 12), numbered("timbre_covariance", 78))
				return r.responseLast(r.rename(r.read(r.paths[0], opt), names...))
			},
		},
	}
}

// prepareCommunities drops the identifiers and the mostly missing columns, and
// puts the mean in the one gap that is left.
func prepareCommunities(r *recipe) *table.Table {
	t := r.rename(r.read(r.paths[0], noHeader), r.column(r.read(r.paths[1], withHeader), "attributes").Labels()...)
	kept := slices.DeleteFunc(without(t, "state", "county", "community", "communityname", "fold"),
		func(c *table.Column) bool { return c.Missing() > t.Len()/2 })
	for _, c := range kept {
		if gap := slices.IndexFunc(c.Values, math.IsNaN); gap >= 0 {
			c.Values[gap] = stat.Mean(slices.Concat(c.Values[:gap], c.Values[gap+1:]), nil)
		}
	}
	return tableOf(kept)
}

// starCodes lists the labels of STAR's categories in the order of their codes.
// The columns' names end in the grade: k, 1, 2 or 3.
var starCodes = map[string][]string{
	"gender":     {"female", "male"},
	"ethnicity":  {"cauc", "afam", "asian", "hispanic", "amindian", "other"},
	"tethnicity": {"cauc", "afam", "asian"},
	"star":       {"regular", "small", "regular+aide"},
	"lunch":      {"free", "non-free"},
	"school":     {"inner-city", "suburban", "rural", "urban"},
	"degree":     {"bachelor", "master", "specialist", "phd"},
	"ladder":     {"level1", "level2", "level3", "apprentice", "probation", "pending", "notladder"},
}

func prepareSTAR(r *recipe) *table.Table {
	t := r.read(r.paths[0], withHeader)
	var complete []int
	for row := range t.Len() {
		if !slices.ContainsFunc(t.Columns, func(c *table.Column) bool { return math.IsNaN(c.Values[row]) }) {
			complete = append(complete, row)
		}
	}
	total := &table.Column{Name: "total_score", Values: make([]float64, len(complete))}
	var kept []*table.Column
	for _, c := range t.Subset(complete).Columns {
		switch stem := strings.TrimRight(c.Name, "k123"); {
		case c.RowNames:
		case stem == "read" || stem == "math":
			floats.Add(total.Values, c.Values)
		case c.Kind == table.Text:
			kept = append(kept, derive(c.Name, c, func(level float64) float64 {
				label := strings.Replace(c.Levels[int(level)], "master+", "phd", 1) // kindergarten's highest degree
				return float64(slices.Index(starCodes[stem], label))
			}))
		default:
			kept = append(kept, c)
		}
	}
	return tableOf(append(kept, total))
}

func prepareParkinsons(r *recipe) *table.Table {
	t := r.read(r.paths[0], withHeader)
	simplify := strings.NewReplacer("#", "", "%", "pct", "(", "_", ")", "", ":", "_")
	for _, c := range t.Columns {
		c.Name = simplify.Replace(c.Name)
	}
	return r.responseLast(t)
}

// prepareBike leaves out the casual and registered riders, who add up to the response.
func prepareBike(r *recipe) *table.Table {
	t := r.read(r.paths[0], withHeader)
	columns := r.pick(t, "holiday", "workingday", "temp", "atemp", "humidity", "windspeed")
	for _, c := range r.pick(t, "season", "weather") {
		for k, name := range numbered(c.Name+"_", 4) {
			columns = append(columns, indicator(name, c, float64(k+1)))
		}
	}
	part := func(name string, of func(time.Time) int) *table.Column {
		return derive(name, r.column(t, "datetime"), func(seconds float64) float64 { return float64(of(time.Unix(int64(seconds), 0).UTC())) })
	}
	return tableOf(append(columns,
		part("hour", time.Time.Hour),
		part("day", func(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }), // Monday is 0
		part("month", func(t time.Time) int { return int(t.Month()) }),
		part("year", func(t time.Time) int { return t.Year() - 2011 }),
		r.column(t, "count"),
	))
}
