// The shapes of debugging information entries: the .debug_abbrev section.
//
// The table is the same in every object, so workers need not agree on anything
// to write entries. Most entries may have a name and a type, which come first;
// those two bits and the shape select a code, which fits in one byte.

package dwarf

import "debug/dwarf"

// The forms of an attribute's value.
const (
	formAddr        = 0x01
	formData4       = 0x06
	formString      = 0x08
	formData1       = 0x0b
	formFlag        = 0x0c
	formSdata       = 0x0d
	formUdata       = 0x0f
	formRef4        = 0x13
	formSecOffset   = 0x17
	formExprloc     = 0x18
	formFlagPresent = 0x19
)

// attrVector is DW_AT_GNU_vector.
const attrVector dwarf.Attr = 0x2107

// A shape is a tag with a list of attributes.
type shape uint8

const (
	shapeUnit shape = iota
	shapeBase
	shapePointer
	shapeConst
	shapeVolatile
	shapeRestrict
	shapeAtomic
	shapeTypedef
	shapeArray
	shapeVector
	shapeStruct
	shapeUnion
	shapeEnum
	shapeFuncType
	shapeDeclaredStruct
	shapeDeclaredUnion
	shapeDeclaredEnum
	shapeCount
	shapeComputedCount
	shapeUnknownCount
	shapeField
	shapeBitField
	shapeEnumerator
	shapeParameterType
	shapeEllipsis
	shapeFunction
	shapeAbstractFunction
	shapeParameter
	shapeVariable
	shapeGlobal
	shapeDeclaredGlobal
	shapeBlock
	shapeScatteredBlock
	shapeInlined
	shapeScatteredInlined
)

// What an entry may have besides the attributes of its shape.
const (
	hasName = 1 << iota
	hasType
)

type attribute struct {
	name dwarf.Attr
	form uint8
}

var shapes = [...]struct {
	tag        dwarf.Tag
	optional   uint8
	children   bool
	attributes []attribute
}{
	shapeUnit: {dwarf.TagCompileUnit, hasName, true, []attribute{
		{dwarf.AttrProducer, formString}, {dwarf.AttrCompDir, formString}, {dwarf.AttrLanguage, formData1},
		{dwarf.AttrLowpc, formAddr}, {dwarf.AttrRanges, formSecOffset}, {dwarf.AttrStmtList, formSecOffset},
	}},
	shapeBase:     {dwarf.TagBaseType, hasName, false, []attribute{{dwarf.AttrByteSize, formUdata}, {dwarf.AttrEncoding, formData1}}},
	shapePointer:  {dwarf.TagPointerType, hasType, false, []attribute{{dwarf.AttrByteSize, formUdata}}},
	shapeConst:    {dwarf.TagConstType, hasType, false, nil},
	shapeVolatile: {dwarf.TagVolatileType, hasType, false, nil},
	shapeRestrict: {dwarf.TagRestrictType, hasType, false, nil},
	shapeAtomic:   {dwarf.TagAtomicType, hasType, false, nil},
	shapeTypedef:  {dwarf.TagTypedef, hasName | hasType, false, positioned},
	shapeArray:    {dwarf.TagArrayType, hasType, true, nil},
	shapeVector:   {dwarf.TagArrayType, hasType, true, []attribute{{attrVector, formFlagPresent}}},
	shapeStruct:   {dwarf.TagStructType, hasName, true, sized},
	shapeUnion:    {dwarf.TagUnionType, hasName, true, sized},
	shapeEnum:     {dwarf.TagEnumerationType, hasName | hasType, true, sized},
	shapeFuncType: {dwarf.TagSubroutineType, hasType, true, []attribute{{dwarf.AttrPrototyped, formFlag}}},

	shapeDeclaredStruct: {dwarf.TagStructType, hasName, false, declared},
	shapeDeclaredUnion:  {dwarf.TagUnionType, hasName, false, declared},
	shapeDeclaredEnum:   {dwarf.TagEnumerationType, hasName, false, declared},
	shapeCount:          {dwarf.TagSubrangeType, 0, false, []attribute{{dwarf.AttrCount, formUdata}}},
	shapeComputedCount:  {dwarf.TagSubrangeType, 0, false, []attribute{{dwarf.AttrCount, formExprloc}}},
	shapeUnknownCount:   {dwarf.TagSubrangeType, 0, false, nil},
	shapeField:          {dwarf.TagMember, hasName | hasType, false, []attribute{{dwarf.AttrDataMemberLoc, formUdata}}},
	shapeBitField: {dwarf.TagMember, hasName | hasType, false, []attribute{
		{dwarf.AttrDataBitOffset, formUdata}, {dwarf.AttrBitSize, formUdata},
	}},
	shapeEnumerator:    {dwarf.TagEnumerator, hasName, false, []attribute{{dwarf.AttrConstValue, formSdata}}},
	shapeParameterType: {dwarf.TagFormalParameter, hasType, false, nil},
	shapeEllipsis:      {dwarf.TagUnspecifiedParameters, 0, false, nil},

	shapeFunction: {dwarf.TagSubprogram, hasName | hasType, true, []attribute{
		{dwarf.AttrDeclFile, formUdata}, {dwarf.AttrDeclLine, formUdata},
		{dwarf.AttrExternal, formFlag}, {dwarf.AttrPrototyped, formFlag},
		{dwarf.AttrLowpc, formAddr}, {dwarf.AttrHighpc, formData4}, {dwarf.AttrFrameBase, formExprloc},
	}},
	shapeAbstractFunction: {dwarf.TagSubprogram, hasName | hasType, false, []attribute{
		{dwarf.AttrDeclFile, formUdata}, {dwarf.AttrDeclLine, formUdata}, {dwarf.AttrInline, formData1},
	}},
	shapeParameter: {dwarf.TagFormalParameter, hasName | hasType, false, located},
	shapeVariable:  {dwarf.TagVariable, hasName | hasType, false, located},
	shapeGlobal: {dwarf.TagVariable, hasName | hasType, false, []attribute{
		{dwarf.AttrDeclFile, formUdata}, {dwarf.AttrDeclLine, formUdata}, {dwarf.AttrLocation, formExprloc},
		{dwarf.AttrExternal, formFlagPresent},
	}},
	shapeDeclaredGlobal: {dwarf.TagVariable, hasName | hasType, false, []attribute{
		{dwarf.AttrDeclaration, formFlagPresent}, {dwarf.AttrExternal, formFlagPresent},
	}},
	shapeBlock:          {dwarf.TagLexDwarfBlock, 0, true, []attribute{{dwarf.AttrLowpc, formAddr}, {dwarf.AttrHighpc, formData4}}},
	shapeScatteredBlock: {dwarf.TagLexDwarfBlock, 0, true, []attribute{{dwarf.AttrRanges, formSecOffset}}},
	shapeInlined: {dwarf.TagInlinedSubroutine, 0, true, []attribute{
		{dwarf.AttrLowpc, formAddr}, {dwarf.AttrHighpc, formData4},
		{dwarf.AttrAbstractOrigin, formRef4}, {dwarf.AttrCallFile, formUdata}, {dwarf.AttrCallLine, formUdata},
	}},
	shapeScatteredInlined: {dwarf.TagInlinedSubroutine, 0, true, []attribute{
		{dwarf.AttrRanges, formSecOffset},
		{dwarf.AttrAbstractOrigin, formRef4}, {dwarf.AttrCallFile, formUdata}, {dwarf.AttrCallLine, formUdata},
	}},
}

// Lists of attributes that several shapes have.
var (
	positioned = []attribute{{dwarf.AttrDeclFile, formUdata}, {dwarf.AttrDeclLine, formUdata}}
	sized      = []attribute{{dwarf.AttrDeclFile, formUdata}, {dwarf.AttrDeclLine, formUdata}, {dwarf.AttrByteSize, formUdata}}
	located    = []attribute{{dwarf.AttrDeclFile, formUdata}, {dwarf.AttrDeclLine, formUdata}, {dwarf.AttrLocation, formExprloc}}
	declared   = []attribute{{dwarf.AttrDeclaration, formFlagPresent}}
)

// abbreviations writes the table and notes the code of each kind of entry.
func (u *Unit) abbreviations(t *Table) {
	code := uint8(0)
	for s := range shapes {
		info := &shapes[s]
		for present := range uint8(len(u.codes[s])) {
			if present&^info.optional != 0 {
				continue
			}
			code++
			u.codes[s][present] = code
			t.bytes(code, byte(info.tag))
			t.flag(info.children)
			if present&hasName != 0 {
				t.bytes(byte(dwarf.AttrName), formString)
			}
			if present&hasType != 0 {
				t.bytes(byte(dwarf.AttrType), formRef4)
			}
			for _, a := range info.attributes {
				t.unsigned(int64(a.name))
				t.bytes(a.form)
			}
			t.bytes(0, 0)
		}
	}
	t.bytes(0)
}
