# Call frames and lines.
	.cfi_sections .eh_frame, .debug_frame
	.file	0 "/home" "main.c"
	.file	1 "main.c"
	.file	2 "/usr/include/stdio.h"
plain:	.cfi_startproc
	.loc	1 10 1 view -0
	.loc	1 11 3 view .Lview
	push	%rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	.loc	2 500 0 prologue_end is_stmt 0
	mov	%rsp, %rbp
	.cfi_def_cfa_register rbp
	.skip	100
	.cfi_remember_state
	.cfi_def_cfa 7, 8
	.cfi_restore 6
	.loc	1 12 5 is_stmt 1 discriminator 3
	ret
	.skip	300
	.cfi_restore_state
	.cfi_register rbx, r12
	.cfi_undefined rip
	.cfi_same_value 3
	.cfi_offset 70, 16
	.cfi_val_offset 3, -16
	.cfi_escape 0x2e, 0x10
	.cfi_endproc

throws:	.cfi_startproc
	.cfi_personality 0x9b, personality
	.cfi_lsda 0x1b, .Llsda
	ret
	.cfi_endproc

signal:	.cfi_startproc simple
	.cfi_signal_frame
	.cfi_def_cfa rsp, 160
	ret
	.cfi_endproc

	.section .text.cold,"ax"
cold:	.cfi_startproc
	.cfi_def_cfa_offset 32
	.loc	1 20
	ud2
	.cfi_endproc

	.section .rodata
.Llsda:	.uleb128 .Lview

# The least compilation unit that leads to the line table.
	.section .debug_abbrev
	.byte	1, 0x11, 0, 0x10, 0x17, 0, 0, 0
	.section .debug_info
	.long	13
	.byte	5, 0, 1, 8
	.long	.debug_abbrev
	.byte	1
	.long	.Llines
	.section .debug_line
.Llines:
