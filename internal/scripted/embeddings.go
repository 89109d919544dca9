package scripted

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"unicode"
)

// Embedder is an OpenAI-compatible embedding model. Texts are as close as the words that they share.
// It serves any path, and any model: two models put the same text in unrelated places.
type Embedder struct {
	Dimensions int
	// MaxInputs and MaxBytes are what a request and one of its texts may have. Zero is no limit.
	MaxInputs, MaxBytes int
	// Synonyms maps words to others that mean the same, which a search by keywords can't know.
	Synonyms map[string]string
	// Before sees each valid request. It may block, and refuses the request by returning a status.
	Before func(r *http.Request, model string, texts []string) (status int)

	directions sync.Map
}

func (e *Embedder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model          string   `json:"model"`
		Input          []string `json:"input"`
		EncodingFormat string   `json:"encoding_format"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	complaint := ""
	if err := decoder.Decode(&request); err != nil || request.Model == "" || len(request.Input) == 0 || !strings.HasSuffix(r.URL.Path, "/embeddings") {
		complaint = "A request for embeddings needs a model and an input."
	} else if e.MaxInputs > 0 && len(request.Input) > e.MaxInputs {
		complaint = fmt.Sprintf("A batch can have at most %d inputs.", e.MaxInputs)
	}
	for _, text := range request.Input {
		if text == "" {
			complaint = "An input can't be empty."
		} else if e.MaxBytes > 0 && len(text) > e.MaxBytes {
			complaint = "An input is past this model's maximum context length."
		}
	}
	if complaint != "" {
		Reply{Status: http.StatusBadRequest, ErrorMessage: complaint}.refuse(w)
		return
	}
	if e.Before != nil {
		if status := e.Before(r, request.Model, request.Input); status != 0 {
			Reply{Status: status, ErrorMessage: http.StatusText(status)}.refuse(w)
			return
		}
	}
	// The index says where a vector belongs, so the last may come first.
	data, tokens := make([]object, len(request.Input)), 0
	for i, text := range request.Input {
		data[len(data)-1-i] = object{"object": "embedding", "index": i, "embedding": e.vector(request.Model, text)}
		tokens += len(strings.Fields(text))
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "model": request.Model, "data": data, "usage": object{"prompt_tokens": tokens, "total_tokens": tokens}})
}

// vector adds up a random direction for each different word.
func (e *Embedder) vector(model, text string) []float32 {
	vector, seen := make([]float32, e.Dimensions), map[string]bool{}
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, word := range append(words, "") {
		if meaning, has := e.Synonyms[word]; has {
			word = meaning
		}
		if !seen[word] {
			seen[word] = true
			for i, value := range e.direction(model + " " + word) {
				vector[i] += float32(value)
			}
		}
	}
	return vector
}

func (e *Embedder) direction(word string) []int8 {
	known, _ := e.directions.Load(word)
	if direction, ok := known.([]int8); ok {
		return direction
	}
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(word))                  // It never fails.
	random := rand.New(rand.NewPCG(seed.Sum64(), 1)) //nolint:gosec // It has to repeat.
	direction := make([]int8, e.Dimensions)
	for i := range direction {
		direction[i] = []int8{-1, 1}[random.IntN(2)]
	}
	e.directions.Store(word, direction)
	return direction
}
