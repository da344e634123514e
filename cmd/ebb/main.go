// Ebb turns a listening log into a table for the browser, and measures,
// publishes and serves the result. Run "ebb help" for the commands.
//
// Each command has its own file, which calls [registerCommand].
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"
)

// A command is a subcommand of ebb.
type command struct {
	name    string
	args    string // for the usage line
	summary string // one line, for the list of commands
	help    string // the body of "ebb NAME --help": details and examples

	// defineFlags declares the flags, and returns the function to call after parsing.
	defineFlags func(flags *pflag.FlagSet) runFunc
}

type runFunc = func(ctx context.Context, args []string) error

var commands = map[string]command{}

func registerCommand(subcommand command) { commands[subcommand.name] = subcommand }

// stdout buffers a command's result. Write errors are reported when main flushes it.
var stdout = bufio.NewWriter(os.Stdout)

// version is set by the release script.
var version string

// shutdownTimeout is how long a command may clean up after an interrupt. It may be blocked on a pipe.
const shutdownTimeout = 3 * time.Second

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(shutdownTimeout)
		os.Exit(reportError(ctx.Err()))
	})
	err := runCommand(ctx, os.Args[1:])
	os.Exit(reportError(errors.Join(err, stdout.Flush())))
}

func runCommand(ctx context.Context, args []string) error {
	if len(args) == 0 {
		args = []string{"help"}
	}
	switch args[0] {
	case "--version", "version":
		fmt.Fprintln(stdout, "ebb", getVersion())
		return nil
	case "help", "--help", "-h":
		if len(args) == 1 {
			printCommands()
			return nil
		}
		args = []string{args[1], "--help"}
	}
	subcommand, ok := commands[args[0]]
	if !ok {
		return withHint(usageErrorf("there is no command %q", args[0]), `run "ebb help" for the list`)
	}

	flags := pflag.NewFlagSet(subcommand.name, pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	run := subcommand.defineFlags(flags)
	err := flags.Parse(args[1:])
	switch {
	case errors.Is(err, pflag.ErrHelp):
		subcommand.printHelp(flags)
		return nil
	case err != nil:
		err = usageErrorf("%w", err)
	default:
		err = run(ctx, flags.Args())
	}
	if isUsageError(err) {
		return withHint(err, `usage: ebb %s %s; "ebb %[1]s --help" says more`, subcommand.name, subcommand.args)
	}
	return err
}

func printCommands() {
	fmt.Fprint(stdout, "Ebb is a recommender that runs in the listener's browser.\n\nusage: ebb COMMAND [flags]\n\n")
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		fmt.Fprintf(stdout, "  %-10s %s\n", name, commands[name].summary)
	}
	fmt.Fprint(stdout, "\n\"ebb COMMAND --help\" describes a command, and \"ebb --version\" prints the version.\n")
}

func (c command) printHelp(flags *pflag.FlagSet) {
	const lineWidth = 100
	fmt.Fprintf(stdout, "usage: ebb %s %s\n\n%s.\n", c.name, c.args, c.summary)
	if c.help != "" {
		fmt.Fprintf(stdout, "\n%s\n", c.help)
	}
	if flags.HasFlags() {
		const boolSuffix = "[=true|false]"
		fmt.Fprintf(stdout, "\nFlags:\n%s", strings.ReplaceAll(flags.FlagUsagesWrapped(lineWidth), boolSuffix, strings.Repeat(" ", len(boolSuffix))))
	}
}

func getVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
