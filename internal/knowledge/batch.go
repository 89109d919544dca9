package knowledge

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"planchat/internal/llm"
	"planchat/internal/problem"
)

const (
	// probe is a text that any model that works will take.
	probe = "test"
	// shortestInput is where shortening a text ends, in characters.
	shortestInput = 100
)

// refusedError says that a model which works will not take one of the texts.
type refusedError struct {
	index int
	cause error
}

func (e *refusedError) Error() string { return e.cause.Error() }

// embedAll returns a vector for each text. Providers limit a batch and a text in ways that they don't state, so
// what is refused is halved: first the batch, and then a text, whose start has to stand for it.
func embedAll(ctx context.Context, embed embedFunc, texts []string) ([][]float32, error) {
	embeddings, err := embed(ctx, texts)
	if !isRefusal(err) {
		return embeddings.Vectors, err
	}
	if _, err := embed(ctx, []string{probe}); err != nil {
		return nil, err
	}
	return embedHalves(ctx, embed, texts, 0, err)
}

// embedHalves goes on after texts, which start at offset in their batch, were refused.
func embedHalves(ctx context.Context, embed embedFunc, texts []string, offset int, refusal error) (vectors [][]float32, err error) {
	halves := [][]string{texts[:len(texts)/2], texts[len(texts)/2:]}
	if len(texts) == 1 {
		length := utf8.RuneCountInString(texts[0])
		if length <= shortestInput {
			return nil, &refusedError{offset, refusal}
		}
		halves = [][]string{{strings.TrimSpace(texts[0][:offsetOf(texts[0], length/2)])}}
	}
	for _, half := range halves {
		embeddings, err := embed(ctx, half)
		if isRefusal(err) {
			embeddings.Vectors, err = embedHalves(ctx, embed, half, offset+len(vectors), err)
		}
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, embeddings.Vectors...)
	}
	return vectors, nil
}

// isRefusal reports whether a failure may be the fault of the input.
func isRefusal(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok {
		return false
	}
	passing, _ := failure.Passing()
	return !passing && (failure.Code == llm.CodeContextOverflow || failure.Code == llm.CodeProvider || failure.Code == llm.CodeContentFiltered)
}

// explained turns a provider's failure into a problem, and leaves any other error as it is.
func explained(err error) error {
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return problem.New(problem.Upstream, "embedding_failed", "The embedding model failed. %s", failure.Message)
	}
	return err
}
