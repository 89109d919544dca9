<template>
  <div class="stack"><slot /></div>
</template>
