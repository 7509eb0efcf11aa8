<?xml version="1.0" encoding="utf-8"?>
<nta>
  <declaration>// Callers queue for one agent, who needs 3 to 5 minutes for each.
const int N = 3;
typedef int[0, N - 1] id_t;
chan ring[N], hang_up[N];
urgent chan answer[N];</declaration>
  <template>
    <name>Caller</name>
    <parameter>const id_t id</parameter>
    <declaration>clock waited;</declaration>
    <location id="away" x="0" y="0"><name>Away</name></location>
    <location id="holding" x="200" y="0"><name>Holding</name></location>
    <location id="talking" x="100" y="150"><name>Talking</name></location>
    <init ref="away"/>
    <transition>
      <source ref="away"/><target ref="holding"/>
      <label kind="synchronisation">ring[id]!</label>
      <label kind="assignment">waited = 0</label>
    </transition>
    <transition>
      <source ref="holding"/><target ref="talking"/>
      <label kind="synchronisation">answer[id]?</label>
    </transition>
    <transition>
      <source ref="talking"/><target ref="away"/>
      <label kind="synchronisation">hang_up[id]?</label>
    </transition>
  </template>
  <template>
    <name>Desk</name>
    <declaration>clock x;
struct { id_t callers[N]; int[0, N] length; } queue;

void join(id_t caller) { queue.callers[queue.length++] = caller; }

void leave() {
  queue.length--;
  for (i : id_t) queue.callers[i] = i &lt; queue.length ? queue.callers[i + 1] : 0;
}</declaration>
    <location id="free" x="0" y="0"><name>Free</name></location>
    <location id="busy" x="200" y="0"><name>Busy</name><label kind="invariant">x &lt;= 5</label></location>
    <init ref="free"/>
    <transition>
      <source ref="free"/><target ref="free"/>
      <label kind="select">caller : id_t</label>
      <label kind="synchronisation">ring[caller]?</label>
      <label kind="assignment">join(caller)</label>
    </transition>
    <transition>
      <source ref="busy"/><target ref="busy"/>
      <label kind="select">caller : id_t</label>
      <label kind="synchronisation">ring[caller]?</label>
      <label kind="assignment">join(caller)</label>
    </transition>
    <transition>
      <source ref="free"/><target ref="busy"/>
      <label kind="guard">queue.length &gt; 0</label>
      <label kind="synchronisation">answer[queue.callers[0]]!</label>
      <label kind="assignment">x = 0</label>
    </transition>
    <transition>
      <source ref="busy"/><target ref="free"/>
      <label kind="guard">x &gt;= 3</label>
      <label kind="synchronisation">hang_up[queue.callers[0]]!</label>
      <label kind="assignment">leave()</label>
    </transition>
  </template>
  <system>system Caller, Desk;</system>
  <queries>
    <query><formula>A[] not deadlock</formula></query>
    <query><formula>A[] (sum (i : id_t) Caller(i).Talking) &lt;= 1</formula></query>
    <query><formula>Caller(0).Holding --&gt; Caller(0).Talking</formula></query>
    <query><formula>sup{Caller(0).Holding}: Caller(0).waited</formula></query>
  </queries>
</nta>
