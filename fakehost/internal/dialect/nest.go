package dialect

import (
	"cmp"
	"fmt"
)

// Nest gives an error the shape that nested-errors picks for it: the three shapes take turns.
// nesting is from Engine.Nesting, and zero leaves the error as it is.
func Nest(nesting int, plain Object) any {
	message := cmp.Or(TextOf(plain, "message"), TextOf(plain["data"], "message"))
	if nesting == 0 || message == "" {
		return plain
	}
	switch nesting % 3 {
	case 1:
		name := cmp.Or(TextOf(plain, "name"), TextOf(plain, "_tag"), "UnknownError")
		return Object{"name": name, "data": Object{"message": message, "ref": fmt.Sprintf("err_%08x", nesting)}}
	case 2:
		return Object{"error": Object{"message": message}}
	default:
		return message
	}
}
