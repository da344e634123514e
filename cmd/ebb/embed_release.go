//go:build release

package main

import "embed"

// scripts/release.sh copies the built site here for the duration of the build.
//
//go:embed site
var releaseAssets embed.FS

func init() { embeddedAssets = releaseAssets }
