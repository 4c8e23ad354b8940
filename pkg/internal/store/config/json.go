package config

import (
	"encoding/json"
	"reflect"
)

// fields is a Config without its methods.
type fields Config

// MarshalJSON implements json.Marshaler. Each hook loads and saves its conversation's
// Config, which is often empty, and then need not wait for encoding/json to study the type.
func (c Config) MarshalJSON() ([]byte, error) {
	if reflect.ValueOf(c).IsZero() {
		return []byte("{}"), nil
	}
	return json.Marshal(fields(c))
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Config) UnmarshalJSON(data []byte) error {
	if string(data) == "{}" {
		return nil
	}
	return json.Unmarshal(data, (*fields)(c))
}
