package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/ebb/ebb/core/build"
)

func init() {
	registerCommand(command{
		name: "serve", args: "[DIRECTORY] [--table FILE]", summary: "Serve a published directory, or the app, on this machine only",
		help: `Browsers keep a history for each address, so keep to one port.

  ebb serve public
  ebb serve --table table.ebb`,
		defineFlags: func(flags *pflag.FlagSet) runFunc {
			tablePath := flags.String("table", "", "serve this `file` as the app's table")
			port := flags.Uint16P("port", "p", 8322, "the `port`; 0 picks a free one")
			libDirectory := addLibFlag(flags)
			return func(ctx context.Context, args []string) error {
				if *tablePath == "-" {
					return usageErrorf("--table needs a file, which is read at each request")
				}
				files, err := openServedFiles(args, *libDirectory)
				if err == nil && *tablePath != "" {
					_, _, err = readTable(*tablePath)
				}
				if err != nil {
					return err
				}
				return serveUntilCanceled(ctx, *port, newSiteHandler(files, *tablePath))
			}
		},
	})
}

func openServedFiles(args []string, libDirectory string) (fs.FS, error) {
	switch {
	case len(args) == 0:
		return findAssets(libDirectory, false)
	case len(args) > 1 || libDirectory != "":
		return nil, usageErrorf("give one directory to serve")
	case isTable(args[0]):
		return nil, withHint(fmt.Errorf("%s is a table, not a directory", args[0]), `use "ebb serve --table %s"`, args[0])
	}
	// Unlike os.DirFS, an os.Root does not follow symlinks out of the directory.
	root, err := os.OpenRoot(args[0])
	if err != nil {
		return nil, err
	}
	return root.FS(), nil
}

func serveUntilCanceled(ctx context.Context, port uint16, handler http.Handler) error {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return withHint(err, "choose another port with --port")
	}
	fmt.Fprintf(stdout, "Serving at http://localhost:%d/ (Ctrl-C stops it)\n", listener.Addr().(*net.TCPAddr).Port)
	if err := stdout.Flush(); err != nil {
		return err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// newSiteHandler serves files as a static host would, except for hidden files, stores and
// directory listings. If tablePath is not empty, that file is served as the table.
func newSiteHandler(files fs.FS, tablePath string) http.Handler {
	fileServer := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A replaced table takes effect at the next reload, regardless of its modification time.
		w.Header().Set("Cache-Control", "no-store")
		name := path.Clean("/" + r.URL.Path)
		switch host := (&url.URL{Host: r.Host}).Hostname(); {
		// This prevents DNS rebinding, by which any site could read these files as same-origin.
		case host != "localhost" && net.ParseIP(host) == nil:
			http.Error(w, "Use http://localhost.", http.StatusForbidden)
		case tablePath != "" && name == "/"+tableFileName:
			http.ServeFile(w, r, tablePath)
		case strings.Contains(name, "/.") || !isServable(files, path.Join(".", name)):
			http.NotFound(w, r)
		default:
			fileServer.ServeHTTP(w, r)
		}
	})
}

// isServable reports whether name is a file other than a store, or a directory with an index.html.
func isServable(files fs.FS, name string) bool {
	if info, err := fs.Stat(files, name); err == nil && info.IsDir() {
		name = path.Join(name, "index.html")
	}
	file, err := files.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return !build.IsStore(readHeader(file))
}
