package rollout

import (
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/ext"
)

// costLimit is a tenth of what Kubernetes allows one validation rule, since an expression runs for a whole fleet.
const costLimit = 100_000

var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.Variable("target", cel.MapType(cel.StringType, cel.DynType)), cel.Variable("revision", cel.StringType),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings())
})

// expression is a compiled condition. The zero value is one that the rollout does not have.
type expression struct {
	field   string
	program cel.Program
}

func compileExpression(field, text string) (expression, error) {
	if strings.TrimSpace(text) == "" {
		return expression{}, nil
	}
	env, err := environment()
	if err != nil {
		return expression{}, err
	}
	ast, issues := env.Compile(text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return expression{}, fmt.Errorf("spec.%s: line %d, column %d: %s", field, first.Location.Line(), first.Location.Column()+1, first.Message)
	}
	if result := ast.OutputType(); !result.IsExactType(cel.BoolType) && !result.IsExactType(cel.DynType) {
		return expression{}, fmt.Errorf("spec.%s must give true or false, not a value of type %s", field, result)
	}
	program, err := env.Program(ast, cel.CostLimit(costLimit), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return expression{}, fmt.Errorf("spec.%s: %w", field, err)
	}
	return expression{field, program}, nil
}

func (e expression) isSet() bool { return e.program != nil }

// holds is false for an expression that cannot be evaluated, and why then says so.
func (e expression) holds(target map[string]any, revision string) (holds bool, why string) {
	if !e.isSet() {
		return false, ""
	}
	value, _, err := e.program.Eval(map[string]any{"target": target, "revision": revision})
	if err != nil {
		return false, fmt.Sprintf("%s is false: %v", e.field, err)
	}
	holds, isBool := value.Value().(bool)
	if !isBool {
		return false, fmt.Sprintf("%s is false: it gives a value of type %s", e.field, value.Type().TypeName())
	}
	return holds, ""
}
