package script_test

import (
	"context"
	"fmt"
	"os"

	"github.com/stonotes/stonotes/kernel/script"
)

func ExampleRun() {
	defer func(args []string) { os.Args = args }(os.Args)
	os.Args = os.Args[:1] // without the flags of go test

	var (
		ctx  context.Context
		dose float64
	)
	script.Run(&ctx,
		func() {
			dose = 2.5
			fmt.Println("set")
		},
		func() {
			script.Check(ctx.Err())
			script.Result(2*dose, "mg")
		},
	)
	// Output:
	// set
	// 5 mg
}
