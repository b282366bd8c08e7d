package judgment

import "encoding/json"

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

var providers = map[string]provider{
	"anthropic": {
		keyVariable: "ANTHROPIC_API_KEY", baseVariable: "ANTHROPIC_BASE_URL", base: "https://api.anthropic.com", path: "/v1/messages",
		header: func(key string) map[string]string {
			return map[string]string{"X-Api-Key": key, "Anthropic-Version": "2023-06-01"}
		},
		body: func(model, evidence string) map[string]any {
			return map[string]any{"model": model, "max_tokens": maxTokens, "system": instructions, "messages": []message{{"user", evidence}}}
		},
		read: readMessage,
	},
	"openai": {
		keyVariable: "OPENAI_API_KEY", baseVariable: "OPENAI_BASE_URL", base: "https://api.openai.com/v1", path: "/chat/completions",
		header: func(key string) map[string]string { return map[string]string{"Authorization": "Bearer " + key} },
		body: func(model, evidence string) map[string]any {
			// max_tokens is deprecated there, and reasoning models refuse it.
			return map[string]any{"model": model, "max_completion_tokens": maxTokens, "messages": []message{{"system", instructions}, {"user", evidence}}}
		},
		read: readCompletion,
	},
}

func readMessage(answer []byte) (reply, error) {
	var m struct {
		Content    []struct{ Type, Text string }
		StopReason string `json:"stop_reason"`
	}
	err := json.Unmarshal(answer, &m)
	r := reply{refused: m.StopReason == "refusal", cutOff: m.StopReason == "max_tokens" || m.StopReason == "model_context_window_exceeded"}
	for _, block := range m.Content {
		if block.Type == "text" {
			r.text += block.Text
		}
	}
	return r, err
}

func readCompletion(answer []byte) (reply, error) {
	var completion struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
	}
	if err := json.Unmarshal(answer, &completion); err != nil || len(completion.Choices) == 0 {
		return reply{}, err
	}
	choice := completion.Choices[0]
	return reply{
		text: choice.Message.Content, cutOff: choice.FinishReason == "length",
		refused: choice.Message.Refusal != "" || choice.FinishReason == "content_filter",
	}, nil
}
