package catalogue

// cellLineSets come from the Cancer Cell Line Encyclopedia.
func cellLineSets() []Entry {
	credit := Credit{"Barretina et al. (2012), Nature 483; Ghandi et al. (2019), Nature 569", notStated, "https://sites.broadinstitute.org/ccle"} //nolint:misspell // a surname
	expression := credit
	expression.Makers += "; choice of genes by Zhu et al. (2022), TGSA"
	return []Entry{
		{
			Name: "ccle_expression", Title: "Response of cell lines to PLX4720, with mutations and gene expression", Credit: expression,
			Rows: 302, Columns: 2346, Roles: Roles{Response: "PLX4720", Exclude: []string{"cell_line"}, Intermediate: "expr_"},
			prepared: "ccle/plx4720_expression.csv.gz",
		},
		{
			Name: "ccle_protein", Title: "Response of cell lines to PLX4720, with mutations and proteins", Credit: credit,
			Rows: 438, Columns: 1854, Roles: Roles{Response: "PLX4720", Exclude: []string{"cell_line"}, Intermediate: "prot_"},
			prepared: "ccle/plx4720_protein.csv.gz",
		},
		{
			Name: "ccle_drugs", Title: "Responses of cell lines to 24 drugs", Credit: credit,
			Note: "Any drug can be the response, and not every drug was tried on every cell line.",
			Rows: 504, Columns: 25, Roles: Roles{Response: "PLX4720", Exclude: []string{"cell_line"}},
			prepared: "ccle/drug_response.csv.gz",
		},
	}
}
