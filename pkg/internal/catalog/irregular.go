package catalog

// irregulars have a language of their own, so each needs code.
var irregulars = []Program{}
