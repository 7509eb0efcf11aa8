# A kanban line of four cells with 10 cards each: cell 1 feeds cells 2 and 3, which feed cell 4.
# A part in work is either done, or sent back for rework.
vars
  cards1 work1 rework1 done1
  cards2 work2 rework2 done2
  cards3 work3 rework3 done3
  cards4 work4 rework4 done4
rules
  cards1 >= 1 -> cards1' = cards1 - 1, work1' = work1 + 1;
  work1 >= 1 -> work1' = work1 - 1, rework1' = rework1 + 1;
  rework1 >= 1 -> rework1' = rework1 - 1, work1' = work1 + 1;
  work1 >= 1 -> work1' = work1 - 1, done1' = done1 + 1;
  work2 >= 1 -> work2' = work2 - 1, rework2' = rework2 + 1;
  rework2 >= 1 -> rework2' = rework2 - 1, work2' = work2 + 1;
  work2 >= 1 -> work2' = work2 - 1, done2' = done2 + 1;
  work3 >= 1 -> work3' = work3 - 1, rework3' = rework3 + 1;
  rework3 >= 1 -> rework3' = rework3 - 1, work3' = work3 + 1;
  work3 >= 1 -> work3' = work3 - 1, done3' = done3 + 1;
  work4 >= 1 -> work4' = work4 - 1, rework4' = rework4 + 1;
  rework4 >= 1 -> rework4' = rework4 - 1, work4' = work4 + 1;
  work4 >= 1 -> work4' = work4 - 1, done4' = done4 + 1;
  done1 >= 1, cards2 >= 1, cards3 >= 1 ->
    done1' = done1 - 1, cards2' = cards2 - 1, cards3' = cards3 - 1,
    cards1' = cards1 + 1, work2' = work2 + 1, work3' = work3 + 1;
  done2 >= 1, done3 >= 1, cards4 >= 1 ->
    done2' = done2 - 1, done3' = done3 - 1, cards4' = cards4 - 1,
    cards2' = cards2 + 1, cards3' = cards3 + 1, work4' = work4 + 1;
  done4 >= 1 -> done4' = done4 - 1, cards4' = cards4 + 1;
init
  cards1 = 10, work1 = 0, rework1 = 0, done1 = 0,
  cards2 = 10, work2 = 0, rework2 = 0, done2 = 0,
  cards3 = 10, work3 = 0, rework3 = 0, done3 = 0,
  cards4 = 10, work4 = 0, rework4 = 0, done4 = 0
target
  done2 >= 1, cards3 >= 10
