package search

import "testing"

func FuzzLookupTablesEqualDecomposition(f *testing.F) {
	for _, text := range []string{"", "Don't", "Ænima ½ İß", "Bjo\u0308rk’s Été", "é\u0327a Москва é", "é\xffé"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if actual, expected := string(appendNormalized(nil, text)), string(appendDecomposed(nil, text)); actual != expected {
			t.Errorf("appendNormalized(%q) = %q, expected %q", text, actual, expected)
		}
	})
}
