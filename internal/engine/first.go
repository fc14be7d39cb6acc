package engine

// FirstLayer stands in for the first layer's linear regression under IRO.
type FirstLayer interface{}
