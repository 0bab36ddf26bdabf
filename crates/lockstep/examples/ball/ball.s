# A tiny PlayStation game: a ball that the pad rolls along a floor and throws into the air.
# It waits for Start on a title screen, and acts on each sample of the pad a frame late.

GP0 = 0x1f801810
RIGHT = 0x20
LEFT = 0x80
START = 0x08
CROSS = 0x4000

start:      la a0, port1; li a1, 34; la a2, port2; li a3, 34
            jal kernel; li t1, 0x12             # InitPAD
            jal kernel; li t1, 0x13             # StartPAD
            li t0, GP0
            li t1, 0x08000001; sw t1, 4(t0)     # 320 by 240
            li t1, 0x03000000; sw t1, 4(t0)     # display on
            li t1, 0xe403bd3f; sw t1, 0(t0)     # draw on all of it

title:      jal read_pad; nop
            andi v0, v0, START
            beqz v0, title; nop
            jal begin; li a0, 100

main_loop:  jal read_pad; nop
            la s0, sample
            lw a0, 0(s0)
            sw v0, 0(s0)
            jal update; li a1, 10
            jal draw; nop
            b main_loop; nop

kernel:     li t2, 0xb0
            jr t2; nop

# Waits for the kernel to read the pad at the next vertical blank, and returns the buttons.
read_pad:   la t0, port1
            li t1, 1
            sb t1, 0(t0)
1:          lbu t2, 0(t0); nop
            beq t2, t1, 1b; nop
            lhu v0, 2(t0); nop
            jr ra; xori v0, v0, 0xffff

# begin(x)
begin:      la t0, ball
            jr ra; sw a0, 0(t0)

# update(buttons, dt)
update:     la t0, ball
            lw t1, 0(t0)
            andi t2, a0, RIGHT
            beqz t2, 1f; nop
            addiu t1, t1, 3
1:          andi t2, a0, LEFT
            beqz t2, 2f; nop
            addiu t1, t1, -3
2:          sw t1, 0(t0)
            lw t1, 4(t0)
            lw t3, 8(t0)
            andi t2, a0, CROSS
            beqz t2, 3f; nop
            bnez t1, 3f; nop
            li t3, 8
3:          addu t1, t1, t3
            sw t1, 4(t0)
            bgtz t1, 4f; addiu t3, t3, -1
            li t3, 0
4:          sw t3, 8(t0)
            lw t1, 12(t0); nop
            addu t1, t1, a1
            jr ra; sw t1, 12(t0)

draw:       li t0, GP0
            li t1, 0x02502810; sw t1, 0(t0)     # fill the screen
            sw zero, 0(t0)
            li t1, 0x00f00140; sw t1, 0(t0)
            la t3, ball
            lw t1, 0(t3)
            lw t2, 4(t3)
            andi t1, t1, 0xff
            li t3, 180; subu t2, t3, t2; sll t2, t2, 16
            or t2, t2, t1
            li t1, 0x7840c0ff; sw t1, 0(t0)     # a square of 16 pixels
            jr ra; sw t2, 0(t0)

ball:       .word 0, 0, 0, 0                    # x, y, vy, ticks
sample:     .word 0
port1:      .space 36
port2:      .space 36
