// Package process tests bin/planchat as an operator meets it: commands, signals, crashes and several processes.
package process
