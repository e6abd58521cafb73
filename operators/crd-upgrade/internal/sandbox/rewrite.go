package sandbox

import (
	"fmt"
	"slices"
	"strconv"
	"text/template"
	"text/template/parse"
)

const (
	guardValue = "_value"
	guardPrint = "_print"
	guardField = "_field"

	// maxArguments keeps one call, which no guard can interrupt, short.
	maxArguments = 256
	// maxVariables keeps the look-up of one short, which is a linear search.
	maxVariables = 1000
	maxQuoted    = 80
)

// rewriter puts guards into a template's trees.
type rewriter struct {
	root *template.Template
	// done is false for a template that is being rewritten, which a call to it would make recursive.
	done      map[string]bool
	variables int
	err       error
}

func rewrite(root *template.Template) error {
	w := &rewriter{root: root, done: map[string]bool{}}
	w.template(rootName, nil)
	return w.err
}

func (w *rewriter) template(name string, call parse.Node) {
	switch done, seen := w.done[name]; {
	case seen && !done:
		w.refuse(call, "template %q calls itself, which might never end", name)
	case !seen && w.root.Lookup(name) != nil && w.root.Lookup(name).Tree != nil:
		w.done[name] = false
		w.body(w.root.Lookup(name).Root)
		w.done[name] = true
	}
}

// body rewrites a list that can run many times, and has it count a step even if it is empty.
func (w *rewriter) body(list *parse.ListNode) {
	w.list(list)
	check := pipe(list.Pos, call(list.Pos, guardValue, count(list.Pos, 0), text(list.Pos, "")))
	silent := &parse.IfNode{BranchNode: parse.BranchNode{NodeType: parse.NodeIf, Pos: list.Pos, Pipe: check, List: &parse.ListNode{NodeType: parse.NodeList}}}
	list.Nodes = slices.Insert(list.Nodes, 0, parse.Node(silent))
}

func (w *rewriter) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch node := node.(type) {
		case *parse.ActionNode:
			w.action(node)
		case *parse.IfNode:
			w.branch(&node.BranchNode, w.list)
		case *parse.WithNode:
			w.branch(&node.BranchNode, w.list)
		case *parse.RangeNode:
			w.branch(&node.BranchNode, w.body)
		case *parse.TemplateNode:
			w.pipe(node.Pipe)
			w.template(node.Name, node)
		}
	}
}

func (w *rewriter) branch(node *parse.BranchNode, rewriteBody func(*parse.ListNode)) {
	w.pipe(node.Pipe)
	rewriteBody(node.List)
	w.list(node.ElseList)
}

func (w *rewriter) action(node *parse.ActionNode) {
	if len(node.Pipe.Decl) > 0 || printsSafely(node.Pipe) {
		w.pipe(node.Pipe)
		return
	}
	written := fmt.Sprintf("{{ %.*s }}", maxQuoted, node.Pipe)
	w.pipe(node.Pipe)
	node.Pipe.Cmds = append(node.Pipe.Cmds, call(node.Pos, guardPrint, text(node.Pos, written)))
}

// printsSafely recognises a string constant, and a pipeline that ends in quote.
func printsSafely(pipeline *parse.PipeNode) bool {
	last := pipeline.Cmds[len(pipeline.Cmds)-1]
	switch first := last.Args[0].(type) {
	case *parse.StringNode:
		return true
	case *parse.IdentifierNode:
		return first.Ident == quoteName
	case *parse.PipeNode:
		return printsSafely(first)
	default:
		return false
	}
}

func (w *rewriter) pipe(pipeline *parse.PipeNode) {
	if pipeline == nil {
		return
	}
	if !pipeline.IsAssign {
		w.variables += len(pipeline.Decl)
	}
	if w.variables > maxVariables {
		w.refuse(pipeline, "the template declares more than %d variables", maxVariables)
	}
	operands := 0
	for _, command := range pipeline.Cmds {
		operands += len(command.Args)
		if len(command.Args) > maxArguments {
			w.refuse(command, "a call has more than %d arguments", maxArguments)
		}
		for i, arg := range command.Args {
			command.Args[i] = w.operand(arg)
		}
	}
	pipeline.Cmds = append(pipeline.Cmds, call(pipeline.Pos, guardValue, count(pipeline.Pos, operands-1)))
}

// operand turns each field access into a call, because text/template has one
// rule for missing keys, and our kinds of mapping need three.
func (w *rewriter) operand(node parse.Node) parse.Node {
	switch node := node.(type) {
	case *parse.PipeNode:
		w.pipe(node)
	case *parse.FieldNode:
		return access(node.Pos, &parse.DotNode{NodeType: parse.NodeDot, Pos: node.Pos}, node.Ident)
	case *parse.ChainNode:
		return access(node.Pos, w.operand(node.Node), node.Field)
	case *parse.VariableNode:
		if len(node.Ident) > 1 {
			return access(node.Pos, &parse.VariableNode{NodeType: parse.NodeVariable, Pos: node.Pos, Ident: node.Ident[:1]}, node.Ident[1:])
		}
	}
	return node
}

func (w *rewriter) refuse(at parse.Node, format string, args ...any) {
	if w.err == nil {
		location, _ := w.root.ErrorContext(at)
		w.err = fmt.Errorf("template: %s: %s", location, fmt.Sprintf(format, args...))
	}
}

func access(at parse.Pos, receiver parse.Node, names []string) parse.Node {
	args := []parse.Node{receiver}
	for _, name := range names {
		args = append(args, text(at, name))
	}
	return pipe(at, call(at, guardField, args...))
}

func pipe(at parse.Pos, command *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: at, Cmds: []*parse.CommandNode{command}}
}

func call(at parse.Pos, function string, args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: at, Args: slices.Insert(args, 0, parse.Node(parse.NewIdentifier(function).SetPos(at)))}
}

func text(at parse.Pos, value string) parse.Node {
	return &parse.StringNode{NodeType: parse.NodeString, Pos: at, Quoted: strconv.Quote(value), Text: value}
}

func count(at parse.Pos, value int) parse.Node {
	return &parse.NumberNode{NodeType: parse.NodeNumber, Pos: at, IsInt: true, Int64: int64(value), Text: strconv.Itoa(value)}
}
