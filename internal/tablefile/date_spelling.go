package tablefile

import (
	"regexp"
	"strings"
	"time"
)

// dateRewrites turn local ways of writing a date into ones that dateShape knows.
var dateRewrites = []struct {
	from *regexp.Regexp
	to   string
}{
	{regexp.MustCompile(`^(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? `), ""},
	{regexp.MustCompile(`^(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?) ?[日일.]`), "$1-$2-$3"},
	{regexp.MustCompile(`^(\d\d?)\. (\d\d?)\. (\d{4})`), "$1.$2.$3"},
	{regexp.MustCompile(`^(\d\d?\.\d\d?\.\d{4} \d\d?)\.(\d\d)(?:\.(\d\d))?$`), "$1:$2:$3"},
	{regexp.MustCompile(`:$`), ""},
	{regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`), "$1"},
}

// namedMonth matches a day, the name of a month and a year, as in "3 de enero de 2024".
var namedMonth = regexp.MustCompile(`^(\d\d?)\.?(?: de |[-/ ])(\pL{3,10})\.?(?: de |[-/ ])(\d{2,4})`)

// monthNames are in English, German, French, Spanish, Italian, Portuguese and Dutch.
var monthNames = [12]string{
	"january januar jänner janvier enero gennaio janeiro januari",
	"february februar février febrero febbraio fevereiro februari",
	"march märz mrz mars marzo março maart mrt",
	"april avril abril aprile",
	"may mai mayo maggio maio mei",
	"june juni juin junio giugno junho",
	"july juli juillet julio luglio julho",
	"august août agosto augustus",
	"september septembre septiembre settembre setembro",
	"october oktober octobre octubre ottobre outubro",
	"november novembre noviembre novembro",
	"december dezember décembre diciembre dicembre dezembro",
}

// findMonth returns the one month that name stands for, in full or cut short, or 0.
func findMonth(name string) (month time.Month) {
	start := " " + strings.ToLower(name)
	for i, names := range monthNames {
		if strings.Contains(" "+names, start) {
			if month != 0 {
				return 0
			}
			month = time.Month(i + 1)
		}
	}
	return month
}

func respellDate(text string) string {
	for _, rewrite := range dateRewrites {
		text = rewrite.from.ReplaceAllString(text, rewrite.to)
	}
	if parts := namedMonth.FindStringSubmatch(text); parts != nil {
		if month := findMonth(parts[2]); month != 0 {
			return parts[1] + " " + month.String()[:3] + " " + parts[3] + text[len(parts[0]):]
		}
	}
	return text
}
