package script

// MaxSize is the largest script, in bytes, counting each alias as what it stands for.
const MaxSize = 16 << 20
