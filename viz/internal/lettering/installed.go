package lettering

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/font/sfnt"
)

// wideFonts are files with many scripts or symbols that Linux, macOS and
// Windows commonly have, in order of preference.
var wideFonts = []string{
	"dejavusans.ttf", "notosanscjk-regular.ttc", "droidsansfallbackfull.ttf",
	"arial unicode.ttf", "hiragino sans gb.ttc", "applesdgothicneo.ttc",
	"seguisym.ttf", "msyh.ttc", "malgun.ttf",
}

// installed returns this machine's wide fonts. They are read when a chart
// first needs one.
var installed = sync.OnceValue(func() []*sfnt.Font { return findFonts(fontFolders()) })

func fontFolders() []string {
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return []string{filepath.Join(os.Getenv("SystemRoot"), "Fonts")}
	case "darwin":
		return []string{"/System/Library/Fonts", "/Library/Fonts", filepath.Join(home, "Library", "Fonts")}
	}
	return []string{"/usr/share/fonts", "/usr/local/share/fonts", filepath.Join(home, ".local", "share", "fonts")}
}

// findFonts passes over whatever it cannot read: the chart then shows codes.
func findFonts(folders []string) []*sfnt.Font {
	fonts := make([]*sfnt.Font, len(wideFonts))
	visit := func(path string, _ fs.DirEntry, _ error) error {
		if i := slices.Index(wideFonts, strings.ToLower(filepath.Base(path))); i >= 0 && fonts[i] == nil {
			fonts[i], _ = readFont(path)
		}
		return nil
	}
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, visit)
	}
	return slices.DeleteFunc(fonts, func(f *sfnt.Font) bool { return f == nil })
}

func readFont(path string) (*sfnt.Font, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	collection, err := sfnt.ParseCollection(content)
	if err != nil {
		return nil, err
	}
	return collection.Font(0)
}
