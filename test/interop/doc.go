// Package interop tests bin/planchat with the real programs that it is deployed with. Its tests have the build tag interop.
package interop
