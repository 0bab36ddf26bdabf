# A stand-in for the retail game, with routines where the research found the game's. It has no rules:
# each frame it makes the writes of one row of a table. All that the profile is to skip never ends.

PAD = 0x800cdbb0
BLANKS = 0x800bcb60
CLOCK = 0x800c3e98
DT = 0x800c3f1c
RANDOM = 0x800c3f94
CHARACTER = 0x800c5680
SEEN = 0x80180000       # the level, the character, and 1 once the level's cinematic has played
TABLE = 0x80050000
CROSS = 0x4000

.org 0x80017c0c
runner:     la t0, SEEN
            sw a0, 0(t0)
            jal loader; nop
            jal hint_card; nop
            la t0, SEEN
            lw a0, 0(t0)
            jal cinematic; nop
            move s1, zero                       # the buttons last sampled
            j frame; nop

.org 0x80018c38
frame:      la t0, CLOCK
            la t1, DT
            lw t2, 0(t0)
            lw t3, 0(t1); nop
            addu t2, t2, t3
            sw t2, 0(t0)
            jal play_row; nop
            j after_camera; nop

.org 0x80018db4
after_camera:
            j end_frame; nop

.org 0x80019030
end_frame:  jal finish; nop
            j frame; nop

.org 0x8001ce48
set_dt:     sll t0, a0, 2
            addu t0, t0, a0
            la t1, DT
            jr ra; sw t0, 0(t1)

.org 0x8001d3e8
finish:     move s7, ra
            jal next_blank; nop
            jal next_blank; nop
            move s1, v0
            jal set_dt; li a0, 3                # every frame is late, unless dt is pinned
            jr s7; nop

# query(position, ceiling, floor, record). The floor is at 1024, which it finds through gp, for x from 0 up.
.org 0x8002b240
query:      lw t0, 0(a0)
            sw zero, 0(a3)
            bltz t0, 1f; li v0, 2
            lw t0, 0(gp)
            li t1, -3072
            sw t0, 0(a2)
            sw t1, 0(a1)
            sw a0, 0(a3)
            move v0, zero
1:          jr ra; nop

.org 0x80030010
legal:      b legal; nop

# Two presses of Cross start the game.
.org 0x8003d884
title:      move s7, ra
            li s2, 2
1:          jal next_blank; nop
            bnez v0, 1b; nop
2:          jal next_blank; nop
            andi v0, v0, CROSS
            beqz v0, 2b; nop
            addiu s2, s2, -1
            bnez s2, 1b; nop
            jr s7; nop

.org 0x8004472c
hint_card:  b hint_card; nop
.org 0x80044858
            jr ra; nop

.org 0x800454dc
loader:     move s7, ra
            la t0, CHARACTER
            lw t1, 0(t0)
            la t0, SEEN
            sw t1, 4(t0)
            la s0, TABLE
            jal play_row; move s1, zero
            jal scatter; move a1, zero
            li s2, 10                           # loading takes a while
1:          jal next_blank; addiu s2, s2, -1
            bnez s2, 1b; nop
            jr s7; nop

.org 0x8004fe14
scatter:    la t0, RANDOM
            jr ra; sw zero, 0(t0)

.org 0x80074958
cinematic:  bltz a0, cinematic; li t1, 1
            la t0, SEEN
            jr ra; sw t1, 8(t0)

.org 0x8008b0b4
logo3:      b logo3; nop
.org 0x8008b230
logo1:      b logo1; nop
.org 0x8008b27c
logo2:      b logo2; nop

.org 0x800977e8
start:      la a0, PAD; li a1, 34; la a2, PAD + 36; li a3, 34
            jal kernel; li t1, 0x12             # InitPAD
            jal kernel; li t1, 0x13             # StartPAD
            jal legal; nop
            jal logo1; nop
            jal logo2; nop
            jal logo3; nop
            jal cinematic; li a0, -1
            jal title; nop
            j runner; li a0, 1

kernel:     li t2, 0xb0
            jr t2; nop

# Gives the buttons at the next vertical blank.
next_blank: la t0, BLANKS
            lw a0, 0(t0)
            j wait; addiu a0, a0, 1

# Plays the row at s0: its buttons, and then writes of a size, an address and a value, up to a size of 0.
# It goes no further at the table's end, where the buttons are -1, or if s1 has other buttons.
play_row:   lw t0, 0(s0); nop
            bne t0, s1, 4f; nop
            addiu s0, s0, 4
1:          lw t0, 0(s0)
            lw t1, 4(s0)
            lw t2, 8(s0)
            beqz t0, 3f; andi t3, t0, 1
            addiu s0, s0, 12
            sb t2, 0(t1)
            bnez t3, 1b; andi t3, t0, 2
            sh t2, 0(t1)
            bnez t3, 1b; nop
            b 1b; sw t2, 0(t1)
3:          addiu s0, s0, 4
4:          jr ra; nop

# Like the game's, this wait runs out of patience before a fast processor meets the blank.
.org 0x8009b0c0
wait:       la t0, PAD
            li t1, 1
            sb t1, 0(t0)
            li t3, 32768
1:          addiu t3, t3, -1
2:          beqz t3, 2b; nop
            lbu t2, 0(t0); nop
            beq t2, t1, 1b; nop
            la t1, BLANKS
            sw a0, 0(t1)
            lhu v0, 2(t0); nop
            jr ra; xori v0, v0, 0xffff
