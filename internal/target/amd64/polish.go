package amd64

// Polish improves the allocated instructions in place.
func (m *generator) Polish() {}
