package rival

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stonotes/stonotes/internal/pyenv"
	"github.com/stonotes/stonotes/internal/testenv"
)

func TestTMLEBesideRStudy(t *testing.T) {
	testenv.Study(t)
	r, err := pyenv.Spec{Name: "tmle", Packages: []string{"python", "r-tmle"}, CondaOnly: true}.Provide(t.Context(), t.Output())
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	for family, binary := range map[string]bool{"gaussian": false, "binomial": true} {
		// The fits are wrong on purpose, so that the targeting has work to do, and some are clipped.
		s, _ := confounded(500, 3, binary, 1)
		var fits Result
		var file []byte
		for i, a := range s.treatment() {
			x, outcome := s.X.RawRowView(i), regression{binary: binary}
			g, mu0, mu1 := logistic(1.5*x[0]+0.2), outcome.mean(x[0]-0.5), outcome.mean(x[0]+x[2])
			fits.Propensity, fits.Mu0, fits.Mu1 = append(fits.Propensity, g), append(fits.Mu0, mu0), append(fits.Mu1, mu1)
			file = fmt.Appendf(file, "%v,%v,%v,%v,%v\n", s.Y[i], a, mu0, mu1, g)
		}
		path := filepath.Join(t.TempDir(), "rows.csv")
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		peer := exec.CommandContext(t.Context(), r.Program("Rscript"), "testdata/tmle.R", path, family, "0.05")
		peer.Env, peer.Stderr = append(os.Environ(), r.Path()), t.Output()
		var estimate, se float64
		must(fmt.Sscan(string(must(peer.Output())), &estimate, &se))
		ours := fits.targeted(s, Config{Clip: 0.05})
		t.Logf("%s: %.6f (SE %.6f), which differ from R's by %.1e and %.1e", family, ours.Estimate, ours.SE, math.Abs(ours.Estimate-estimate), math.Abs(ours.SE-se))
		near(t, "estimate", ours.Estimate, estimate, 1e-6)
		near(t, "standard error", ours.SE, se, 1e-6)
	}
}
