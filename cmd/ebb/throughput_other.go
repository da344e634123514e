//go:build !linux

package main

import "os"

func enableHugePages() {}

func growPipeBuffer(*os.File) {}
