package scripted

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Batch is the rows of a spreadsheet that sheet_fill asks about in one request.
type Batch struct {
	Instruction string
	Rows        []map[string]any
}

// Batch reports whether the request is one of sheet_fill's.
func (r Request) Batch() (batch Batch, ok bool) {
	if !strings.HasPrefix(r.Messages[0].Text, "You fill the column ") {
		return batch, false
	}
	_, batch.Instruction, _ = strings.Cut(r.Messages[0].Text, "\nInstruction:\n")
	for line := range strings.Lines(r.LastUserText()) {
		var row map[string]any
		_, fields, _ := strings.Cut(line, ": ")
		decoder := json.NewDecoder(strings.NewReader(fields))
		if decoder.UseNumber(); decoder.Decode(&row) != nil {
			return batch, false
		}
		batch.Rows = append(batch.Rows, row)
	}
	return batch, true
}

// Answer replies with a value for each row.
func (b Batch) Answer(value func(row map[string]any) any) Reply {
	answers := map[int]any{}
	for i, row := range b.Rows {
		answers[i+1] = value(row)
	}
	text, _ := json.Marshal(answers) // They are plain values.
	return Say(string(text))
}

// Echo answers with the instruction, in which {Heading} stands for the row's value.
func (b Batch) Echo() Reply {
	return b.Answer(func(row map[string]any) any {
		answer := b.Instruction
		for heading, value := range row {
			answer = strings.ReplaceAll(answer, "{"+heading+"}", fmt.Sprint(value))
		}
		return answer
	})
}

func (m *Model) answerBatch(batch Batch) Reply {
	reply := batch.Echo()
	for _, row := range batch.Rows {
		for _, value := range row {
			if name, holds := strings.CutPrefix(fmt.Sprint(value), "[[hold]] "); holds {
				reply = reply.Wait(m.Hold(name))
			}
		}
	}
	return reply
}
