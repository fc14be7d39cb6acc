package catalogue

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/table"
)

const notStated = "not stated; do not pass the files on"

func causalSets() []Entry {
	return slices.Concat(ihdpSets(), acic2016Sets(), acic2019Sets(), lalondeSets(), []Entry{{
		Name: "twins", Title: "Death in the first year of the lighter and the heavier twin",
		Credit: Credit{
			"US National Center for Health Statistics; Almond, Chay and Lee (2005); extract of Yoon, Jordon and van der Schaar (2018)",
			notStated, "https://github.com/jsyoon0823/GANITE",
		},
		Note: "Both outcomes are observed, so there is no treatment column: draw one, and take y0 or y1 by it.",
		Rows: 11400, Columns: 32, Roles: Roles{Response: "y0", Exclude: []string{"y1"}},
		prepared: "causal/twins.csv.gz", effect: sampleEffect("y0", "y1"),
	}})
}

func ihdpSets() (sets []Entry) {
	for k := 1; k <= 10; k++ {
		name := fmt.Sprintf("ihdp_%02d", k)
		sets = append(sets, Entry{
			Name: name, Title: "Home visits to premature infants, with simulated outcomes",
			Credit: Credit{
				"Hill (2011), Journal of Computational and Graphical Statistics 20(1); replicates of Louizos et al. (2017)",
				notStated, "https://github.com/vdorie/npci",
			},
			Rows: 747, Columns: 30, Roles: Roles{Response: "y_factual", Treatment: "treatment", Exclude: []string{"y_cfactual", "mu0", "mu1"}},
			files: []string{fmt.Sprintf("ihdp/ihdp_npci_%d.csv", k)}, prepared: "causal/ihdp/" + name + ".csv.gz",
			effect: sampleEffect("mu0", "mu1"),
			prepare: func(r *recipe) *table.Table {
				return r.rename(r.read(r.paths[0], noHeader), append([]string{"treatment", "y_factual", "y_cfactual", "mu0", "mu1"}, numbered("x", 25)...)...)
			},
		})
	}
	return sets
}

func acic2016Sets() (sets []Entry) {
	for k := 1; k <= 10; k++ {
		name := fmt.Sprintf("acic2016_%02d", k)
		sets = append(sets, Entry{
			Name: name, Title: "ACIC 2016: real covariates, simulated treatment and outcome",
			Credit: Credit{
				"Dorie, Hill, Shalit, Scott and Cervone (2019), Statistical Science 34(1); the settings that causallib ships",
				"CDLA-Sharing-1.0, https://cdla.dev/sharing-1-0/", "https://github.com/vdorie/aciccomp",
			},
			Rows: 4802, Columns: 62, Roles: Roles{Response: "y", Treatment: "z", Exclude: []string{"mu0", "mu1"}},
			files: []string{"acic2016/x.csv", fmt.Sprintf("acic2016/zymu_%d.csv", k)}, prepared: "causal/acic2016/" + name + ".csv.gz",
			effect: sampleEffect("mu0", "mu1"), prepare: prepareACIC2016, digits: 8,
		})
	}
	return sets
}

// prepareACIC2016 keeps of the two potential outcomes the one that is observed.
func prepareACIC2016(r *recipe) *table.Table {
	covariates, outcomes := r.read(r.paths[0], withHeader), r.read(r.paths[1], withHeader)
	potential := r.pick(outcomes, "y0", "y1")
	y := &table.Column{Name: "y"}
	for row, z := range r.column(outcomes, "z").Values {
		y.Values = append(y.Values, potential[int(z)].Values[row])
	}
	return tableOf([]*table.Column{y}, r.pick(outcomes, "z", "mu0", "mu1"), covariates.Columns)
}

func acic2019Sets() (sets []Entry) {
	const continuous, binary = 202, 187 // columns, which differ with the kind of outcome
	add := func(file string, rows, columns int) {
		stem := strings.TrimSuffix(file, path.Ext(file))
		e := Entry{
			Name: "acic2019_" + strings.TrimPrefix(stem, "regenerated_"), Title: "ACIC 2019: 200 covariates and a continuous outcome",
			Credit: Credit{"Gruber, Lefebvre, Schuster and Piché, ACIC 2019 Data Challenge", notStated, "https://sites.google.com/view/acic2019datachallenge"}, //nolint:misspell // a surname
			Rows:   rows, Columns: columns, Roles: Roles{Response: "Y", Treatment: "A"},
			prepared: "causal/acic2019/" + stem + ".csv.gz", effect: acic2019Effect,
		}
		if columns == binary {
			e.Title = "ACIC 2019: 185 covariates and a binary outcome"
		}
		if file != stem {
			e.files, e.digits = []string{"acic2019/" + file, "acic2019/highDim_trueATE.csv"}, 7
			e.prepare = func(r *recipe) *table.Table { return r.read(r.paths[0], withHeader) }
		}
		sets = append(sets, e)
	}
	add("high1.CSV", 1000, continuous)
	add("high1007.CSV", 2000, continuous)
	add("high1010.CSV", 2000, continuous)
	for k := 1601; k <= 1605; k++ {
		add(fmt.Sprintf("high%d.csv", k), 2000, binary)
	}
	add("testdataset1", 2000, binary)
	for _, process := range []int{1, 2, 4, 5, 6, 7, 8, 9, 10, 12, 13, 14, 15} {
		rows := 2000
		if slices.Contains([]int{1, 2, 6, 8, 14}, process) {
			rows = 1000
		}
		add(fmt.Sprintf("regenerated_dgp%02d", process), rows, continuous)
	}
	return sets
}

func lalondeSets() []Entry {
	credit := Credit{
		"LaLonde (1986), American Economic Review 76(4); Dehejia and Wahba (1999), Journal of the American Statistical Association 94",
		"unclear; the authors ask for credit and non-commercial use", "https://users.nber.org/~rdehejia/nswdata2.html",
	}
	roles := Roles{Response: "re78", Treatment: "treat"}
	sets := []Entry{{
		Name: "lalonde", Title: "Earnings after job training: MatchIt's sample with survey controls", Credit: credit,
		Rows: 614, Columns: 9, Roles: roles, files: []string{"lalonde/lalonde.csv"}, prepared: "causal/lalonde.csv.gz",
		prepare: func(r *recipe) *table.Table { return r.responseLast(r.read(r.paths[0], withHeader), "rownames") },
	}}
	add := func(name, controls string, rows int) {
		sets = append(sets, Entry{
			Name: name, Title: "Earnings after job training, with " + controls, Credit: credit,
			Rows: rows, Columns: 10, Roles: roles, prepared: "causal/" + name + ".csv.gz", effect: listedEffect,
		})
	}
	add("lalonde_nsw", "the experiment's own controls", 445)
	add("lalonde_nsw_psid", "controls from the PSID", 2675)
	add("lalonde_nsw_cps", "controls from the CPS", 16177)
	return sets
}

// sampleEffect averages the difference between two potential outcomes.
func sampleEffect(untreated, treated string) func(*recipe, *table.Table) *Effect {
	return func(r *recipe, t *table.Table) *Effect {
		return &Effect{"sample ATE", stat.Mean(r.column(t, treated).Values, nil) - stat.Mean(r.column(t, untreated).Values, nil)}
	}
}

// acic2019Effect looks the set up in the organisers' table, if that was obtained.
func acic2019Effect(r *recipe, t *table.Table) *Effect {
	if r.paths == nil {
		return listedEffect(r, t)
	}
	list := r.read(r.paths[1], withHeader)
	row := slices.Index(r.column(list, "filename").Labels(), strings.TrimPrefix(r.entry.Name, "acic2019_"))
	if row < 0 {
		return nil
	}
	return &Effect{"population ATE", r.column(list, "trueATE").Values[row]}
}

// listedEffect looks the set up in the list of effects among the prepared tables.
func listedEffect(r *recipe, _ *table.Table) *Effect {
	file := existing(r.store.Folder, "prepared", "causal/truth.csv.gz")
	if file == "" {
		return nil
	}
	list := r.read(file, withHeader)
	row := slices.Index(r.column(list, "file").Labels(), r.entry.prepared)
	if row < 0 {
		return nil
	}
	return &Effect{r.column(list, "estimand").Label(row), r.column(list, "value").Values[row]}
}
