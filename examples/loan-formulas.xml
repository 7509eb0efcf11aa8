<?xml version="1.0"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>can-be-granted</id>
    <formula>
      <exists-path><finally><is-fireable><transition>grant</transition></is-fireable></finally></exists-path>
    </formula>
  </property>
  <property>
    <id>most-checks-open</id>
    <formula>
      <place-bound><place>credit</place><place>income</place></place-bound>
    </formula>
  </property>
</property-set>
