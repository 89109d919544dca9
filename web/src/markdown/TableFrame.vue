<template>
  <div tabindex="0" class="overflow-x-auto">
    <table>
      <slot />
    </table>
  </div>
</template>
