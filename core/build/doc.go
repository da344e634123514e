// Package build builds a table from many listeners' plays. Add the plays to a
// [Collector], sort them into a [Store], and call [CountTable].
//
// The API of this package is unstable: it can change in any release.
//
// CountTable runs these stages:
//
//  1. Omit a few listeners, so that the difference between two tables identifies nobody.
//  2. Resolve each track variant to an item and an artist, and count their listeners.
//  3. Select the attributes that reach the privacy threshold.
//  4. Count the co-occurrence rows.
//  5. Prune the result to the size limit.
//
// A track variant is one distinct [track.Track] value in the log or the catalog.
// Memory use grows with the number of variants, and by about four bytes per
// play. The plays themselves are stored in a temporary file.
package build
