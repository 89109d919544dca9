package main

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	canWatchProcesses = runtime.GOOS == "linux"
	// tick is the unit of CPU time in /proc.
	tick           = 10 * time.Millisecond
	sampleInterval = 500 * time.Millisecond
)

func measureStart(_ context.Context, site *installation, _ options) error {
	heading("First start, in an empty data directory")
	row("Until a turn can run", "%.1f s", site.startTime.Seconds())
	if canWatchProcesses {
		row("Memory, with PostgreSQL and Temporal", "%s", memoryOf(site.pid))
	}
	return nil
}

// procFile returns "" for a process that has ended.
func procFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

// family returns, for a process and each of its descendants, the numbers in its stat file from the state on.
func family(root int) map[int][]int {
	stats, children := map[int][]int{}, map[int][]int{}
	entries, _ := os.ReadDir("/proc") // Without it, no figure is shown.
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat := procFile(pid, "stat")
		for field := range strings.FieldsSeq(stat[strings.LastIndexByte(stat, ')')+1:]) {
			number, _ := strconv.Atoi(field) // The state is a letter, and is not needed.
			stats[pid] = append(stats[pid], number)
		}
		if len(stats[pid]) > 0 {
			parent := stats[pid][1]
			children[parent] = append(children[parent], pid)
		}
	}
	members := map[int][]int{}
	for queue := []int{root}; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if stat, alive := stats[queue[0]]; alive {
			members[queue[0]] = stat
		}
	}
	return members
}

// cpuTime includes the descendants that have ended.
func cpuTime(root int) (total time.Duration) {
	for _, stat := range family(root) {
		for _, ticks := range stat[11:15] { // utime, stime, cutime, cstime
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

// memory is in KiB. The resident sizes count PostgreSQL's shared pages once for each of its processes.
type memory struct{ proportional, resident int }

func (m memory) String() string {
	return fmt.Sprintf("%d MiB (PSS; the RSS add up to %d MiB)", m.proportional>>10, m.resident>>10)
}

func memoryOf(root int) (total memory) {
	for pid := range family(root) {
		for line := range strings.Lines(procFile(pid, "smaps_rollup")) {
			var size int
			if _, err := fmt.Sscanf(line, "Pss: %d", &size); err == nil {
				total.proportional += size
			} else if _, err := fmt.Sscanf(line, "Rss: %d", &size); err == nil {
				total.resident += size
			}
		}
	}
	return total
}

// watchMemory samples until the returned function is called, which gives the peak.
func watchMemory(root int) func() memory {
	result := make(chan memory)
	go func() {
		var peak memory
		for {
			select {
			case result <- peak:
				return
			case <-time.After(sampleInterval):
				now := memoryOf(root)
				peak = memory{max(peak.proportional, now.proportional), max(peak.resident, now.resident)}
			}
		}
	}()
	return func() memory { return <-result }
}
