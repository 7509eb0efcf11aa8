// A claim is reviewed, sent back for rework at most twice, and then paid or rejected.
dtmc

const double rework = 0.3;

module claim
  stage : [0..4] init 0; // 0 received, 1 in review, 2 in rework, 3 paid, 4 rejected
  rounds : [0..2] init 0;

  [submit] stage=0 -> (stage'=1);
  [review] stage=1 & rounds<2 -> rework : (stage'=2) + (1-rework)*0.9 : (stage'=3) + (1-rework)*0.1 : (stage'=4);
  [review] stage=1 & rounds=2 -> 0.5 : (stage'=3) + 0.5 : (stage'=4);
  [revise] stage=2 -> (stage'=1) & (rounds'=min(rounds+1, 2));
  [] stage>=3 -> true;
endmodule

label "paid" = stage=3;
label "rejected" = stage=4;
label "closed" = stage>=3;

rewards "cost"
  [review] true : 40;
  [revise] true : 15;
endrewards
