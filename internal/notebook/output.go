package notebook

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// The types of output.
const (
	Stream  = "stream"
	Display = "display_data"
	Result  = "execute_result"
	Error   = "error"
)

// Output is one output of a code cell. Its type says which fields it uses.
type Output struct {
	Type string `json:"output_type"`

	Name string `json:"name"` // Stream: "stdout" or "stderr"
	Text text   `json:"text"` // Stream

	Data     Bundle `json:"data"`            // Display and Result
	Metadata object `json:"metadata"`        // Display and Result
	Count    int    `json:"execution_count"` // Result

	ErrorName string   `json:"ename"`     // Error
	Message   string   `json:"evalue"`    // Error
	Trace     []string `json:"traceback"` // Error
}

func (o *Output) encode() object {
	switch o.Type {
	case Stream:
		return object{"output_type": o.Type, "name": o.Name, "text": lines(string(o.Text))}
	case Error:
		return object{"output_type": o.Type, "ename": o.ErrorName, "evalue": o.Message, "traceback": append([]string{}, o.Trace...)}
	}
	fields := object{"output_type": o.Type, "data": o.Data.encode(), "metadata": o.Metadata}
	if o.Metadata == nil {
		fields["metadata"] = object{}
	}
	if o.Type == Result {
		fields["execution_count"] = o.Count
	}
	return fields
}

// Bundle holds one value in several MIME types. Binary formats are in base64,
// and JSON formats hold any JSON value.
type Bundle map[string]any

// Text returns the form of the given MIME type, and whether there is one that is text.
func (b Bundle) Text(mime string) (string, bool) {
	switch v := b[mime].(type) {
	case string:
		return v, true
	case []any:
		var joined strings.Builder
		for _, line := range v {
			s, ok := line.(string)
			if !ok {
				return "", false
			}
			joined.WriteString(s)
		}
		return joined.String(), true
	}
	return "", false
}

func (b Bundle) encode() object {
	fields := object{}
	for mime, value := range b {
		fields[mime] = value
		byLine := strings.HasPrefix(mime, "text/") || mime == "image/svg+xml" || mime == "application/javascript"
		if s, ok := value.(string); ok && byLine {
			fields[mime] = lines(s)
		}
	}
	return fields
}

// text is a string that a notebook may hold as a list of its lines.
type text string

func (t *text) UnmarshalJSON(content []byte) error {
	var parts []string
	if json.Unmarshal(content, &parts) == nil {
		*t = text(strings.Join(parts, ""))
		return nil
	}
	return json.Unmarshal(content, (*string)(t))
}

// lines is never nil, which JSON would spell null.
func lines(s string) []string {
	return slices.AppendSeq([]string{}, strings.Lines(s))
}

var (
	escapeSequence = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	overwritten    = regexp.MustCompile(`(?m)^.*\r([^\r\n])`)
)

// PlainText returns what a terminal would be left showing of s, without colors.
func PlainText(s string) string {
	return overwritten.ReplaceAllString(escapeSequence.ReplaceAllString(s, ""), "$1")
}
