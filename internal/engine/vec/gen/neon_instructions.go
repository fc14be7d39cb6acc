package main

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const vectorSize = 16 // bytes

// translations gives the arm64 instructions for an amd64 one. A key is an opcode,
// and may go on with the kinds of its operands: register, memory, immediate or
// label. In a translation, {n} is operand n's number, address or value, and
// [n] is a register that holds its address.
var translations = map[string]string{
	"MOVQ rr": "MOVD R{0}, R{1}",
	"MOVQ mr": "MOVD {0}, R{1}",
	"MOVL mr": "MOVWU {0}, R{1}",
	"MOVL rm": "MOVW R{0}, {1}",
	"LEAQ mr": "MOVD [0], R{1}",
	"XORL rr": "EORW R{0}, R{1}",
	"ADDQ rr": "ADD R{0}, R{1}",
	"ADDQ ir": "ADD ${0}, R{1}",
	"ANDQ ir": "AND ${0}, R{1}",
	"SHLQ ir": "LSL ${0}, R{1}",

	"SUBQ rr":  "SUBS R{0}, R{1}",
	"SUBQ ir":  "SUBS ${0}, R{1}",
	"DECQ r":   "SUBS $1, R{0}",
	"TESTQ rr": "TST R{0}, R{1}",
	"JZ":       "BEQ {0}",
	"JNZ":      "BNE {0}",
	"JLT":      "BLT {0}",
	"JGE":      "BGE {0}",
	"JGT":      "BGT {0}",
	"RET":      "RET",

	"VZEROUPPER": "",
	"VLDMXCSR":   "", // denormal numbers are not slow here
	"PREFETCHT0": "PRFM {0}, PLDL1KEEP",
	"PREFETCHT1": "PRFM {0}, PLDL2KEEP",

	"VMOVUPS mr": "FMOVQ {0}, F{1}",
	"VMOVUPS rm": "FMOVQ F{0}, {1}",
	"VMOVAPS rr": "VMOV V{0}.B16, V{1}.B16",
	"VMOVSS rm":  "FMOVS F{0}, {1}",
	"VMOVSD rm":  "FMOVD F{0}, {1}",
	"LOADFIRST":  "LOAD_FIRST([0], R{1}, F{2}, V{2}.S[2])",
	"STOREFIRST": "STORE_FIRST(F{0}, V{0}.S[2], R{1}, [2])",

	"VBROADCASTSS mr": "FMOVS {0}, F{1}; VDUP V{1}.S[0], V{1}.S4",
	"VMOVDDUP mr":     "FMOVD {0}, F{1}; VDUP V{1}.D[0], V{1}.D2",
	"VUNPCKLPS rrr":   "VZIP1 V{0}.S4, V{1}.S4, V{2}.S4",
	"VUNPCKHPS rrr":   "VZIP2 V{0}.S4, V{1}.S4, V{2}.S4",
	"VUNPCKLPD rrr":   "VZIP1 V{0}.D2, V{1}.D2, V{2}.D2",
	"VUNPCKHPD rrr":   "VZIP2 V{0}.D2, V{1}.D2, V{2}.D2",
	"VMOVHLPS rrr":    "VZIP2 V{1}.D2, V{0}.D2, V{2}.D2",
	"VMOVSHDUP rr":    "VTRN2 V{0}.S4, V{0}.S4, V{1}.S4",

	"VANDPS rrr": "VAND V{0}.B16, V{1}.B16, V{2}.B16",
	"VORPS rrr":  "VORR V{0}.B16, V{1}.B16, V{2}.B16",
	"VXORPS rrr": "VEOR V{0}.B16, V{1}.B16, V{2}.B16",
	"VPADDD rrr": "VADD V{0}.S4, V{1}.S4, V{2}.S4",
	"VPSUBD rrr": "VSUB V{0}.S4, V{1}.S4, V{2}.S4",
	"VPSLLD irr": "VSHL ${0}, V{1}.S4, V{2}.S4",
	"VPSLLQ irr": "VSHL ${0}, V{1}.D2, V{2}.D2",
	"VPSRLD irr": "VUSHR ${0}, V{1}.S4, V{2}.S4",
	"VPSRAD irr": "SSHR_S4({0}, {1}, {2})",

	"VCVTDQ2PS rr": "SCVTF_S4({0}, {1})",
	"VSQRTPS rr":   "FSQRT_S4({0}, {1})",
	"VADDSS rrr":   "FADDS F{0}, F{1}, F{2}",
	"VADDSS mrr":   "FMOVS {0}, F31; FADDS F31, F{1}, F{2}",
	"VADDPS rrr":   "FADD_S4({0}, {1}, {2})",
	"VADDPD rrr":   "FADD_D2({0}, {1}, {2})",
	"VADDPS mrr":   "FMOVQ {0}, F31; FADD_S4(31, {1}, {2})",
	"VADDPD mrr":   "FMOVQ {0}, F31; FADD_D2(31, {1}, {2})",
	"VSUBPS rrr":   "FSUB_S4({0}, {1}, {2})",
	"VSUBPD rrr":   "FSUB_D2({0}, {1}, {2})",
	"VMULPS rrr":   "FMUL_S4({0}, {1}, {2})",
	"VMULPD rrr":   "FMUL_D2({0}, {1}, {2})",
	"VDIVPS rrr":   "FDIV_S4({0}, {1}, {2})",
	"VMINPS rrr":   "FMIN_S4({0}, {1}, {2})",
	"VMINPD rrr":   "FMIN_D2({0}, {1}, {2})",
	"VMAXPS rrr":   "FMAX_S4({0}, {1}, {2})",
	"VMAXPD rrr":   "FMAX_D2({0}, {1}, {2})",

	"VFMADD231PS rrr":  "VFMLA V{0}.S4, V{1}.S4, V{2}.S4",
	"VFMADD231PD rrr":  "VFMLA V{0}.D2, V{1}.D2, V{2}.D2",
	"VFNMADD231PS rrr": "VFMLS V{0}.S4, V{1}.S4, V{2}.S4",
	"VFNMADD231PD rrr": "VFMLS V{0}.D2, V{1}.D2, V{2}.D2",
	"VFMADD132PS rrr":  "VMOV V{1}.B16, V31.B16; VFMLA V{0}.S4, V{2}.S4, V31.S4; VMOV V31.B16, V{2}.B16",
}

// byLane translates the multiply-adds whose first operand has only its first lane set.
var byLane = map[string]string{
	"VFMADD231PS": "FMLA_LANE_S4({0}, {1}, {2})",
	"VFMADD231PD": "FMLA_LANE_D2({0}, {1}, {2})",
}

// setsFlags lists the instructions that a branch may follow.
var setsFlags = []string{"SUBQ", "DECQ", "TESTQ"}

var placeholder = regexp.MustCompile(`\{\d\}|\B\[\d\]`)

func (a *arm64) translate(i *ir.Instruction) error {
	operands := slices.Clone(i.Operands)
	key := i.Opcode + " " + strings.Join(mapped(operands, kindOf), "")
	text, known := translations[key]
	if !known {
		text, known = translations[i.Opcode]
	}
	switch {
	case !known:
		return fmt.Errorf("add a translation of %q", key)
	case i.IsConditional && (len(i.Pred) != 1 || !slices.Contains(setsFlags, i.Pred[0].Opcode)):
		return fmt.Errorf("%s must directly follow one of %v", i.Opcode, setsFlags)
	case a.loadsConstant(i):
		value := a.constants[operands[0].(operand.Mem).Symbol]
		if !slices.Contains(a.table, value) {
			a.table = append(a.table, value)
		}
		text = fmt.Sprintf("FMOVQ %d(R%d), F{1} // %s", slices.Index(a.table, value)*vectorSize, tableRegister, value.Asm()[1:])
	case isBroadcast(i) && a.inFirstLane(operands[1]):
		text, _, _ = strings.Cut(text, "; ")
	case byLane[i.Opcode] != "" && a.inFirstLane(operands[0]):
		text = byLane[i.Opcode]
	case byLane[i.Opcode] != "" && a.inFirstLane(operands[1]):
		text, operands[0], operands[1] = byLane[i.Opcode], operands[1], operands[0]
	case text == "":
		return nil
	}
	for line := range strings.SplitSeq(text, "; ") {
		a.line("%s", placeholder.ReplaceAllStringFunc(line, func(p string) string {
			op := operands[p[1]-'0']
			if p[0] == '[' {
				return a.pointer(op.(operand.Mem))
			}
			return a.spell(op, isBroadcast(i))
		}))
	}
	return nil
}

func kindOf(op operand.Op) string {
	switch op.(type) {
	case reg.Register:
		return "r"
	case operand.Mem:
		return "m"
	case operand.Constant:
		return "i"
	}
	return "l"
}

func (a *arm64) inFirstLane(op operand.Op) bool { return a.firstLane[op.(reg.Register).ID()] }

// spell may emit instructions that prepare an address. Only a load of one value can take an index.
func (a *arm64) spell(op operand.Op, mayIndex bool) string {
	switch op := op.(type) {
	case reg.Register:
		return strconv.Itoa(a.numbers[op.ID()])
	case operand.Constant:
		return fmt.Sprint(op)
	case operand.Mem:
		switch {
		case op.Base == reg.FramePointer:
		case mayIndex && op.Scale == 1 && op.Disp == 0:
			return fmt.Sprintf("(R%d)(R%d)", a.numbers[op.Base.ID()], a.numbers[op.Index.ID()])
		default:
			return fmt.Sprintf("%d(%s)", op.Disp, a.pointer(op.Offset(-op.Disp)))
		}
	}
	return op.Asm()
}

// pointer returns a register that holds the address, which it computes if it must.
func (a *arm64) pointer(m operand.Mem) string {
	number := a.numbers[m.Base.ID()]
	if m.Index != nil {
		a.line("ADD R%d<<%d, R%d, R%d", a.numbers[m.Index.ID()], bits.TrailingZeros8(m.Scale), number, addressRegister)
		number = addressRegister
	}
	if m.Disp != 0 {
		a.line("ADD $%d, R%d, R%d", m.Disp, number, addressRegister)
		number = addressRegister
	}
	return fmt.Sprint("R", number)
}
