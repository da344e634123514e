package memdump

import "reflect"

// A layout is the part of a type's reflection data that a walker needs for each value.
type layout struct {
	valueType reflect.Type
	kind      reflect.Kind
	size      int
	isPlain   bool    // it has no pointer and no omitted field, so its bytes are its value
	element   *layout // of an array, a slice, a pointer or a map
	key       *layout // of a map
	fields    []field // of a struct, except for omitted ones
}

type field struct {
	offset uintptr
	*layout
}

// layoutCache memoizes layouts, which also ends the recursion of a recursive type.
type layoutCache map[reflect.Type]*layout

func (c layoutCache) getLayout(valueType reflect.Type) *layout {
	if cached := c[valueType]; cached != nil {
		return cached
	}
	l := &layout{valueType: valueType, kind: valueType.Kind(), size: int(valueType.Size())}
	c[valueType] = l
	switch l.kind {
	case reflect.Func, reflect.Chan, reflect.Interface, reflect.UnsafePointer:
		panic("memdump: the type " + valueType.String() + ` cannot be saved: tag its field memdump:"-"`)
	case reflect.String:
	case reflect.Map:
		l.key, l.element = c.getLayout(valueType.Key()), c.getLayout(valueType.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		l.element = c.getLayout(valueType.Elem())
		l.isPlain = l.kind == reflect.Array && l.element.isPlain
	case reflect.Struct:
		c.addFields(l)
	default:
		l.isPlain = true
	}
	return l
}

func (c layoutCache) addFields(l *layout) {
	isPlain := true
	for i := range l.valueType.NumField() {
		if declared := l.valueType.Field(i); declared.Tag == `memdump:"-"` {
			isPlain = false
		} else {
			added := field{declared.Offset, c.getLayout(declared.Type)}
			l.fields, isPlain = append(l.fields, added), isPlain && added.isPlain
		}
	}
	l.isPlain = isPlain
}
