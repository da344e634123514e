//go:build goexperiment.simd && wasm

package vector

import "simd/archsimd"

// A Float4 is four float32 lanes, in one SIMD register.
type Float4 = archsimd.Float32x4

// Broadcast returns x in every lane.
func Broadcast(x float32) Float4 { return archsimd.BroadcastFloat32x4(x) }

func loadLanes(values *[4]float32) Float4 { return archsimd.LoadFloat32x4Array(values) }

// maskByPositive returns x in the lanes where condition is positive, and 0 in the others.
func maskByPositive(x, condition Float4) Float4 { return x.Masked(condition.Greater(Broadcast(0))) }
