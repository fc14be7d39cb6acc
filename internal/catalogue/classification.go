package catalogue

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/stonotes/stonotes/internal/table"
)

func classificationSets() []Entry {
	mnist := Credit{"LeCun, Cortes and Burges; LeCun et al. (1998), Proceedings of the IEEE 86(11)", "CC BY-SA 3.0, as the Keras documentation states it", "http://yann.lecun.com/exdb/mnist/"}
	mnistTest := []string{"mnist/t10k-images-idx3-ubyte.gz", "mnist/t10k-labels-idx1-ubyte.gz"}
	cifar := Credit{
		"Images: Krizhevsky (2009). Network: ResNet-56 (He et al., 2016), trained by chenyaofo",
		"not stated for the images; BSD-3-Clause for the network", "https://www.cs.toronto.edu/~kriz/cifar.html",
	}
	return []Entry{
		benchmark("thyroid", "thyroid.mat", "Thyroid disease from five laboratory tests", 215, 6, uci(102, "D. Coomans; donated by S. Aeberhard")),
		benchmark("breastcancer", "breast_cancer.mat", "Recurrence of breast cancer", 277, 10, uci(14, "Zwitter and Soklic (1988), Institute of Oncology, Ljubljana")),
		benchmark("flaresolar", "flare_solar.mat", "Solar flares from features of active regions", 1066, 10, uci(89, "Donated by G. Bradshaw (1989)")),
		benchmark("german", "german.mat", "Credit risk of German borrowers", 1000, 21, uci(144, "H. Hofmann (1994)")),
		benchmark("waveform", "waveform.mat", "Two classes of synthetic noisy waves", 5000, 22, uci(107, "Breiman, Friedman, Olshen and Stone (1984)")),
		{
			Name: "heart", Title: "Heart disease from clinical measurements",
			Credit: uci(145, "Statlog, from Janosi, Steinbrunn, Pfisterer and Detrano"),
			Rows:   270, Columns: 14, Roles: Roles{Response: "y"},
			files: []string{"heart/heart.dat"}, prepared: "classification/heart.csv.gz",
			prepare: func(r *recipe) *table.Table {
				t := r.read(r.paths[0], withHeader)
				return tableOf(append(without(t, "Class"), indicator("y", r.column(t, "Class"), 2)))
			},
		},
		{
			Name: "mnist", Title: "Handwritten digits of 28 by 28 pixels", Credit: mnist,
			Rows: 70000, Columns: 785, TrainRows: 60000, Roles: Roles{Response: "digit", Class: true},
			files:    append([]string{"mnist/train-images-idx3-ubyte.gz", "mnist/train-labels-idx1-ubyte.gz"}, mnistTest...),
			prepared: "classification/mnist.csv.gz", prepare: prepareMNIST,
		},
		{
			Name: "mnist_test", Title: "The test images of mnist alone", Credit: mnist,
			Rows: 10000, Columns: 785, Roles: Roles{Response: "digit", Class: true},
			files: mnistTest, prepared: "classification/mnist_test.csv.gz", prepare: prepareMNIST,
		},
		{
			Name: "cifar100_features", Title: "Last hidden layer of ResNet-56 on CIFAR-100's test images", Credit: cifar,
			Rows: 10000, Columns: 65, Roles: Roles{Response: "label", Class: true}, prepared: "cifar100/resnet56_features.csv.gz",
		},
		{
			Name: "cifar100_logits", Title: "Logits of ResNet-56 on the same images, in the same order", Credit: cifar,
			Rows: 10000, Columns: 101, Roles: Roles{Response: "label", Class: true}, prepared: "cifar100/resnet56_logits.csv.gz",
		},
	}
}

// benchmark describes a set of two classes in the version of Rätsch, Onoda and Müller.
func benchmark(name, file, title string, rows, columns int, credit Credit) Entry {
	credit.Makers += "; version of Rätsch, Onoda and Müller (2001), Machine Learning 42(3)"
	return Entry{
		Name: name, Title: title, Credit: credit, Rows: rows, Columns: columns, Roles: Roles{Response: "y"},
		files: []string{name + "/" + file}, prepared: "classification/" + name + ".csv.gz", digits: 10,
		prepare: func(r *recipe) *table.Table {
			content, err := os.ReadFile(r.paths[0])
			matrices, parseErr := readMATLAB(content)
			if !r.ok(err) || !r.ok(parseErr) {
				return nil
			}
			x := r.rename(tableOf(matrices["data"]), numbered("x", columns-1)...)
			y := r.rename(tableOf(matrices["target"]), "y")
			return tableOf(append(x.Columns, indicator("y", r.column(y, "y"), 1)))
		},
	}
}

// prepareMNIST stacks pairs of image and label files.
func prepareMNIST(r *recipe) *table.Table {
	const side = 28
	var images, labels []byte
	for i := 0; i < len(r.paths); i += 2 {
		images, labels = append(images, r.readIDX(r.paths[i])...), append(labels, r.readIDX(r.paths[i+1])...)
	}
	if len(images) != side*side*len(labels) {
		r.ok(errors.New("the images and the labels differ in number"))
		return nil
	}
	column := func(name string, cells []byte, stride int) *table.Column {
		c := &table.Column{Name: name, Values: make([]float64, len(labels))}
		for row := range c.Values {
			c.Values[row] = float64(cells[row*stride])
		}
		return c
	}
	var columns []*table.Column
	for j := 0; j < side*side && r.ok(r.ctx.Err()); j++ {
		columns = append(columns, column(fmt.Sprintf("pixel_%d_%d", j/side, j%side), images[j:], side*side))
	}
	return tableOf(append(columns, column("digit", labels, 1)))
}

// readIDX returns the elements of a gzipped IDX file of bytes. Its header is a
// magic number that ends in the number of axes, and then the length of each.
func (r *recipe) readIDX(path string) []byte {
	packed, err := os.ReadFile(path)
	z, gzipErr := gzip.NewReader(bytes.NewReader(packed))
	var magic [4]byte
	if !r.ok(err) || !r.ok(gzipErr) || !r.ok(binary.Read(z, binary.BigEndian, &magic)) {
		return nil
	}
	_, err = io.CopyN(io.Discard, z, 4*int64(magic[3]))
	elements, readErr := io.ReadAll(z)
	r.ok(errors.Join(err, readErr))
	return elements
}
