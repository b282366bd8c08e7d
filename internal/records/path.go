package records

// Path returns where the journal is on disk.
func (k *Keeper) Path() string { return k.file.path }
