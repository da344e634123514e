package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebb/ebb/internal/logs"
)

// documentRootNames are the names that servers, hosts and site generators give to the directory that they serve.
var documentRootNames = strings.Fields("public public_html www wwwroot htdocs httpdocs html webroot _site static dist")

// findDocumentRoots returns outputDirectory and its ancestors that are evidently served: those with an
// index.html, and the nearest with a conventional name, unless the working directory is further inside it.
func findDocumentRoots(outputDirectory string) (roots []string) {
	hasNamedRoot := false
	for directory := resolvePath(outputDirectory); ; directory = filepath.Dir(directory) {
		isNamedRoot := !hasNamedRoot && slices.Contains(documentRootNames, filepath.Base(directory)) &&
			(!isWithin(".", directory) || directory == resolvePath("."))
		if hasNamedRoot = hasNamedRoot || isNamedRoot; isNamedRoot || logs.IsSite(directory) {
			roots = append(roots, directory)
		}
		if directory == filepath.Dir(directory) {
			return roots
		}
	}
}

// findPossibleRoots returns outputDirectory and its ancestors that may be served. Without a conventional name above
// outputDirectory, they include the first directory of a relative path, and the parent of a directory named "ebb".
// The working directory and its ancestors are assumed to be private, unless they are document roots.
func findPossibleRoots(outputDirectory string) []string {
	roots, guesses := findDocumentRoots(outputDirectory), []string{outputDirectory}
	if !slices.ContainsFunc(roots, func(root string) bool { return slices.Contains(documentRootNames, filepath.Base(root)) }) {
		if firstName, _, _ := strings.Cut(filepath.ToSlash(filepath.Clean(outputDirectory)), "/"); filepath.IsLocal(outputDirectory) {
			guesses = append(guesses, firstName)
		}
		if filepath.Base(outputDirectory) == "ebb" {
			guesses = append(guesses, filepath.Dir(outputDirectory))
		}
	}
	return append(roots, slices.DeleteFunc(guesses, func(directory string) bool { return isWithin(".", directory) })...)
}
